package dispatch

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"time"

	"waybill/data"
	"waybill/data/policy"
	"waybill/data/signing"
	"waybill/data/store"
)

// drainTimeout is how long a reply's body may take. It is read only so that
// the connection can be used again.
const drainTimeout = 250 * time.Millisecond

// A Sent is an attempt, and what else its request showed.
type Sent struct {
	data.Attempt
	// Rotated is set if the destination accepted the endpoint's new secret.
	Rotated bool
	// CertificateEnds is when the destination's certificate expires, if it showed one.
	CertificateEnds time.Time
}

// Send makes one attempt, signed as of now. During a rotation under a scheme
// with one signature, a refusal of the old secret is followed at once by a
// request with the new.
func (c *Client) Send(ctx context.Context, endpoint *store.Endpoint, message signing.Message) Sent {
	secrets := endpoint.Secrets
	message.At = c.clock.Now()
	sent := c.Post(ctx, Compose(endpoint, message, secrets), endpoint.Local, message.At)
	if secrets.Next == "" || signing.Outgoing[endpoint.Scheme].Several || !policy.RefusesSignature(sent.Reply) {
		return sent
	}
	secrets.Current, message.At = secrets.Next, c.clock.Now()
	sent = c.Post(ctx, Compose(endpoint, message, secrets), endpoint.Local, message.At)
	sent.Rotated = sent.Accepted()
	return sent
}

// Post makes one request, within the time that a destination has.
func (c *Client) Post(ctx context.Context, composed data.Request, local bool, now time.Time) Sent {
	sent := Sent{Attempt: data.Attempt{At: now}}
	ctx, cancel := context.WithTimeout(ctx, data.AttemptTimeout)
	defer cancel()
	stages, ctx := startTrace(ctx)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, composed.URL, bytes.NewReader(composed.Body))
	if err != nil {
		sent.Failure = data.Unreachable
		return sent
	}
	for _, header := range composed.Headers {
		request.Header.Set(header.Name, header.Value)
	}

	var reply *http.Response
	reply, sent.Phases, sent.Failure = c.timedRoundTrip(request, stages, local)
	if sent.Duration = sent.Phases.Total(); reply == nil {
		return sent
	}
	defer reply.Body.Close()
	if sent.StatusCode = reply.StatusCode; !sent.Accepted() {
		sent.RetryAfter = policy.RetryAfter(reply.Header.Get("Retry-After"), now)
	}
	if reply.TLS != nil && len(reply.TLS.PeerCertificates) > 0 {
		sent.CertificateEnds = reply.TLS.PeerCertificates[0].NotAfter
	}
	// After a 101 the body is the bare connection, which no context ends.
	if reply.ContentLength != 0 && reply.StatusCode != http.StatusSwitchingProtocols {
		defer time.AfterFunc(drainTimeout, cancel).Stop()
		_, _ = io.CopyN(io.Discard, reply.Body, data.MaxReply)
	}
	return sent
}
