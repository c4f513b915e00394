// Package sample invents 30 days of history: example.com addresses, a few
// percent failed, each delivery following the real delivery rules.
package sample

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"waybill/data"
	"waybill/data/policy"
)

// A Form of the sample, with the names of its source and its endpoints.
type Form struct {
	Name, Source string
	Endpoints    []string
}

// The endpoints that behave in a way of their own.
const (
	// Failing ends the history with a run of 502s.
	Failing = "CRM"
	// Paused was paused an hour before the end.
	Paused = "Staging"
)

// Forms are those of the sample. Each has two endpoints.
var Forms = []Form{
	{"Customer feedback", "Website form", []string{Failing, "Warehouse"}},
	{"Event sign-up", "Landing page", []string{"Ticketing", Paused}},
}

// A Response is an invented one, with a delivery for its form's first endpoints.
type Response struct {
	// Form is an index into Forms.
	Form       int
	Draft      data.Draft
	Deliveries []Delivery
}

// A Delivery is its attempts, and the standing after each.
type Delivery struct {
	Attempts  []data.Attempt
	Standings []policy.Standing
}

// History invents the 30 days up to now.
type History struct {
	Now time.Time
	// Unfinished lets deliveries end as queued or retrying.
	Unfinished bool
	random     *rand.Rand
}

// Responses yields responses, oldest first, that have so many deliveries in all.
func (h History) Responses(deliveries int) iter.Seq[Response] {
	return func(yield func(Response) bool) {
		h.random = rand.New(rand.NewPCG(1, uint64(deliveries)))
		total := (deliveries + 1) / 2
		for n := range total {
			response := h.response(n, h.moment((float64(n)+h.random.Float64())/float64(total)))
			response.Deliveries = response.Deliveries[:min(2, deliveries-2*n)]
			if !yield(response) {
				return
			}
		}
	}
}

const (
	// reach stays an hour inside the retention, so a fresh sample loses nothing.
	reach  = data.Retention - time.Hour
	outage = 100 * time.Minute
)

// moment places a share of the history in time. The last 1.5% fall in the
// outage; the rest come in waves, so that days differ.
func (h History) moment(share float64) time.Time {
	const before = 0.985
	if share >= before {
		return h.Now.Add(-time.Minute - time.Duration((1-share)/(1-before)*float64(outage-time.Minute)))
	}
	x := share / before
	x += 0.3*math.Sin(8*math.Pi*x)/(8*math.Pi) + 0.3*math.Sin(22*math.Pi*x)/(22*math.Pi)
	return h.Now.Add(-reach + time.Duration(x*float64(reach-outage)))
}

var (
	mailboxes = strings.Fields("hello info orders team office sales studio support events shop desk crew")
	domains   = []string{"example.com", "north.example.com", "shop.example.com", "lab.example.com"}
	comments  = []string{
		"The order came a day early.", "Checkout was slow on my phone.", "Please add a dark theme.",
		"Support answered within the hour.", "The invoice had the wrong address.", "Très bon café, merci !",
		"配送がとても早かったです。", "Could the export include refunds?", "Easy to set up.", "",
	}
	tickets = []string{"Standard", "Student", "Workshop"}
)

func pick[T any](random *rand.Rand, among []T) T { return among[random.IntN(len(among))] }

func (h History) response(n int, at time.Time) Response {
	text := func(label, value string) data.Answer { return data.NewAnswer(label, data.TextValue(value)) }
	number := func(label string, most int) data.Answer {
		return data.NewAnswer(label, strconv.AppendInt(nil, int64(1+h.random.IntN(most)), 10))
	}
	r := Response{Draft: data.Draft{SubmittedAt: at, TimeToComplete: time.Duration(15+h.random.IntN(120)) * time.Second}}
	email := text("Email", fmt.Sprintf("%s%d@%s", pick(h.random, mailboxes), n+1, pick(h.random, domains)))
	if h.random.IntN(4) > 0 {
		r.Draft.Answers = []data.Answer{email, number("Rating", 5), text("Comment", pick(h.random, comments))}
	} else {
		r.Form = 1
		r.Draft.Answers = []data.Answer{email, text("Ticket", pick(h.random, tickets)), number("Seats", 4)}
	}
	for _, endpoint := range Forms[r.Form].Endpoints {
		r.Deliveries = append(r.Deliveries, h.delivery(endpoint, at))
	}
	return r
}

var (
	schedule = policy.Schedules[data.RetriesStandard]
	refusals = []data.Reply{{StatusCode: 401}, {StatusCode: 404}, {StatusCode: 422}, {StatusCode: 302}}
	hiccups  = []data.Reply{{StatusCode: 500}, {StatusCode: 503}, {StatusCode: 429}, {Failure: data.Timeout}, {Failure: data.Refused}}
)

func (h History) delivery(endpoint string, at time.Time) Delivery {
	age := h.Now.Sub(at)
	success := data.Reply{StatusCode: 204}
	replies := []data.Reply{success}
	switch luck := h.random.Float64(); {
	case h.Unfinished && endpoint == Paused && age < time.Hour:
		return Delivery{}
	case h.Unfinished && endpoint == Failing && age <= outage:
		replies = slices.Repeat([]data.Reply{{StatusCode: 502}}, len(schedule)+1)
	case luck < 0.02:
		replies = []data.Reply{pick(h.random, refusals)}
	case luck < 0.025 && age > 48*time.Hour:
		replies = slices.Repeat([]data.Reply{pick(h.random, hiccups)}, len(schedule)+1)
	case luck < 0.06 && age > 2*outage:
		replies = []data.Reply{pick(h.random, hiccups), success}
	}
	var d Delivery
	standing := policy.Standing{Status: data.Queued}
	for _, reply := range replies {
		if at.After(h.Now) {
			break
		}
		attempt := h.attempt(reply, at)
		standing = standing.After(attempt, schedule, h.random.Float64())
		d.Attempts, d.Standings, at = append(d.Attempts, attempt), append(d.Standings, standing), standing.DueAt
	}
	return d
}

func (h History) attempt(reply data.Reply, at time.Time) data.Attempt {
	about := func(ms float64) time.Duration { return time.Duration(ms * (0.6 + 0.8*h.random.Float64()) * 1e6) }
	phases := data.Phases{Lookup: about(6), Connect: about(18)}
	if reply.Failure != data.Refused {
		phases.TLS, phases.FirstByte = about(35), about(110)
	}
	if reply.Failure == data.Timeout {
		phases.FirstByte = data.AttemptTimeout - phases.Lookup - phases.Connect - phases.TLS
	}
	reply.Duration = phases.Total()
	return data.Attempt{At: at, Reply: reply, Phases: phases}
}
