package store

import (
	"context"
	"database/sql"

	"waybill/data"
	"waybill/data/policy"
)

// chosenDeliveries joins a list of rows, in its order, to what they send.
const chosenDeliveries = ` FROM json_each(?) j CROSS JOIN deliveries d ON d.id = j.value
	LEFT JOIN responses r ON r.id = d.response_id
	LEFT JOIN payloads p ON r.id IS NULL AND p.id = d.response_id`

// rowOfUID finds ?1 among the responses and the payloads.
const rowOfUID = "(SELECT id FROM responses WHERE uid = ?1 UNION ALL SELECT id FROM payloads WHERE uid = ?1)"

var deliveryRun = newRun("deliveries", "endpoint_id = ? AND state = ?", "created_at")

// Deliveries returns a page of activity, without explanations.
func (s *Store) Deliveries(ctx context.Context, query data.DeliveryQuery) (data.DeliveryPage, error) {
	catalog := s.Catalog()
	endpoints, err := catalog.Chosen(query.Filter)
	if err != nil {
		return data.DeliveryPage{}, err
	}
	var page data.DeliveryPage
	err = s.read(func(c *conn) error {
		load := func(rows []int64) []data.Delivery { return c.deliveries(catalog, rows) }
		if query.Search != "" {
			page = c.searchPage(ctx, endpoints, query, load)
			return ctx.Err()
		}
		strands := c.strands(endpoints, statesOf(query.Status, allStates))
		within := spanOf(query.Range)
		if query.Skip > 0 {
			within.to = c.seek(strands, within, int64(query.Skip))
		}
		w := windowOf(within, query.Paging)
		page = pageOf(w, c.mergeStrands(strands, w), load)
		return nil
	})
	return page, err
}

func (c *conn) mergeStrands(strands []strand, w window) []data.Cursor {
	return merge(w, strands, func(s strand, w window) []data.Cursor { return c.places(deliveryRun, w, s.endpoint, s.state) })
}

func (c *conn) deliveries(catalog *Catalog, rows []int64) []data.Delivery {
	deliveries := make([]data.Delivery, 0, len(rows))
	for r := range c.query("SELECT "+deliveryColumns+`, coalesce(r.uid, p.uid), coalesce(r.summary, p.summary),
		coalesce(p.test, 0), coalesce(p.remote, '')`+chosenDeliveries, list(rows)) {
		var s subject
		d, _ := scanDelivery(r.scan, &s.uid, &s.summary, &s.test, &s.remote)
		if endpoint := catalog.endpointAt[d.endpoint]; endpoint != nil {
			deliveries = append(deliveries, d.public(endpoint, s))
		}
	}
	return deliveries
}

// A subject is what a row shows of a delivery's response or payload.
type subject struct {
	uid, summary, remote string
	test                 bool
}

func (d deliveryRow) public(endpoint *Endpoint, s subject) data.Delivery {
	delivery := data.Delivery{
		ID:            data.DeliveryID(endpoint.ID, s.uid),
		FormID:        endpoint.FormID,
		FormName:      endpoint.Form.Name,
		EndpointID:    endpoint.ID,
		EndpointName:  endpoint.Name,
		Local:         endpoint.Local,
		Paused:        endpoint.Paused,
		Test:          s.test,
		RemoteID:      s.remote,
		Summary:       s.summary,
		Status:        d.state.status(),
		CreatedAt:     timeOf(d.createdAt),
		NextAttemptAt: timeOfNull(d.dueAt),
		AttemptCount:  d.attempts,
		Last:          d.last,
		CanRetry:      endpoint.Can.Retry,
		Cursor:        data.Cursor{At: d.createdAt, Row: d.id},
	}
	if !s.test && s.remote == "" {
		delivery.ResponseID = s.uid
	}
	return delivery
}

// DeliveriesAt reads deliveries by their rows, less any that have been deleted.
func (s *Store) DeliveriesAt(rows []int64) ([]data.Delivery, error) {
	var deliveries []data.Delivery
	err := s.read(func(c *conn) error {
		deliveries = c.deliveries(s.Catalog(), rows)
		return nil
	})
	return deliveries, err
}

// A Located delivery comes with its endpoint.
type Located struct {
	data.Delivery
	Endpoint *Endpoint
}

// Delivery finds a delivery by its ID.
func (s *Store) Delivery(id string) (Located, error) {
	var located Located
	err := s.read(func(c *conn) (err error) {
		located, err = c.locate(s.Catalog(), id)
		return err
	})
	return located, err
}

func (c *conn) locate(catalog *Catalog, id string) (Located, error) {
	endpointID, uid, _ := data.CutDeliveryID(id)
	if endpoint := catalog.endpoints[endpointID]; endpoint != nil {
		rows := c.numbers("SELECT id FROM deliveries WHERE endpoint_id = ?2 AND response_id = "+rowOfUID, uid, endpoint.Row)
		if found := c.deliveries(catalog, rows); len(found) > 0 {
			return Located{found[0], endpoint}, nil
		}
	}
	return Located{}, notFound("delivery", id)
}

// A History is what is stored of one delivery.
type History struct {
	data.DeliveryDetail
	Endpoint *Endpoint
	Standing policy.Standing
	// LatestRemote is a watched system's ID for the latest attempt.
	LatestRemote string
}

// History reads a delivery with its attempts. Of its request it fills in only the body.
func (s *Store) History(id string) (History, error) {
	var h History
	err := s.read(func(c *conn) error {
		catalog := s.Catalog()
		located, err := c.locate(catalog, id)
		if err != nil {
			return err
		}
		h.Delivery, h.Endpoint = located.Delivery, located.Endpoint
		var received int64
		var source sql.NullInt64
		d, _ := scanDelivery(c.first("SELECT "+deliveryColumns+", coalesce(r.received_at, d.created_at), r.source_id, coalesce(r.body, p.body)"+
			chosenDeliveries, list([]int64{h.Cursor.Row})), &received, &source, &h.Request.Body)
		h.Attempts, h.LatestRemote = c.attempts(d)
		h.Standing, h.ReceivedAt = d.standing(), timeOf(received)
		if source.Valid {
			h.Origin = catalog.origins[source.Int64]
		}
		return nil
	})
	return h, err
}

// Bodies returns the events of deliveries, by their rows, for as many from the
// start of the list as fit in a page.
func (s *Store) Bodies(rows []int64) ([][]byte, error) {
	var bodies [][]byte
	err := s.read(func(c *conn) error {
		size := 0
		for r := range c.query(`SELECT coalesce(r.body, p.body) FROM json_each(?) j LEFT JOIN deliveries d ON d.id = j.value
			LEFT JOIN responses r ON r.id = d.response_id LEFT JOIN payloads p ON r.id IS NULL AND p.id = d.response_id`, list(rows)) {
			var body []byte
			r.scan(&body)
			if bodies, size = append(bodies, body), size+len(body); size > pageBytes {
				break
			}
		}
		return nil
	})
	return bodies, err
}

// Undelivered counts an endpoint's failed and retrying deliveries that the
// filter matches, less tests, and yields their rows in batches, oldest first.
// Later arrivals are left out, so the batches end even while failures go on.
func (s *Store) Undelivered(ctx context.Context, endpoint *Endpoint, filter data.Filter) (batches Batches, count int, err error) {
	states := statesOf(filter.Status, undeliveredStates)
	err = s.read(func(c *conn) error {
		strands := c.strands([]*Endpoint{endpoint}, states)
		if filter.Search != "" {
			var rows []int64
			for hit := range c.search(ctx, []*Endpoint{endpoint}, states, filter, batchesOf(spanOf(data.Range{}))) {
				rows = append(rows, hit.Row)
			}
			batches, count = BatchesOf(rows), len(rows)
			return ctx.Err()
		}
		filled, _ := c.extent(strands, spanOf(filter.Range))
		batches, count = s.strandBatches(endpoint, states, span{filled.from, filled.to + 1}), c.counts(strands, filter.Range).Of("")
		return nil
	})
	return batches, count, err
}
