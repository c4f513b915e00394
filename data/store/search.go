package store

import (
	"context"
	"iter"
	"math"
	"slices"
	"strings"

	"waybill/data"
	"waybill/data/search"
)

const (
	searchChunk = 128
	// fewEnough is the most deliveries whose rows a search holds in memory.
	fewEnough = 200_000
)

// A hit is a delivery that a search found. Its place is its response's row and its own.
type hit struct {
	data.Cursor
	state state
}

func (c *conn) searchPage(ctx context.Context, endpoints []*Endpoint, query data.DeliveryQuery, load func([]int64) []data.Delivery) data.DeliveryPage {
	w := windowOf(spanOf(data.Range{}), query.Paging)
	var places []data.Cursor
	responses := map[int64]int64{}
	for found := range c.search(ctx, endpoints, statesOf(query.Status, allStates), query.Filter, w) {
		if places, responses[found.Row] = append(places, found.Cursor), found.At; len(places) > w.size {
			break
		}
	}
	page := pageOf(w, places, load)
	for i := range page.Rows {
		page.Rows[i].Cursor.At = responses[page.Rows[i].Cursor.Row]
	}
	return page
}

func (c *conn) searchCounts(ctx context.Context, endpoints []*Endpoint, filter data.Filter) data.Counts {
	var counts data.Counts
	for found := range c.search(ctx, endpoints, allStates, filter, windowOf(spanOf(data.Range{}), data.Paging{})) {
		if counts.Capped = counts.Of("") == data.MaxCounted; counts.Capped {
			break
		}
		counts = counts.Plus(found.state.counts(1))
	}
	return counts
}

// search yields the deliveries within a window that match, in its reading order.
func (c *conn) search(ctx context.Context, endpoints []*Endpoint, states []state, filter data.Filter, w window) iter.Seq[hit] {
	return func(yield func(hit) bool) {
		query := search.Parse(filter.Search)
		strands := c.strands(slices.DeleteFunc(slices.Clone(endpoints), func(e *Endpoint) bool { return !strings.HasPrefix(e.ID, query.Endpoint) }), states)
		if len(query.Prefixes) == 0 || len(strands) == 0 {
			return
		}
		s := searcher{conn: c, strands: strands, within: spanOf(filter.Range), w: w, yield: yield}
		if s.patience = c.counts(strands, filter.Range).Of(""); s.patience > fewEnough {
			s.patience = math.MaxInt
		}
		s.bound()
		if s.walk(ctx, query.Prefixes) == gaveUp {
			s.narrow()
			s.walk(ctx, query.Prefixes)
		}
	}
}

// A searcher walks the index's matches, and keeps those that pass a filter.
type searcher struct {
	*conn
	strands []strand
	within  span
	w       window
	yield   func(hit) bool

	// patience is how many matches the filter may refuse before it is cheaper
	// to list what the filter leaves: as many as that is.
	patience int
	// only holds, sorted, the responses that can pass, if they are known.
	only []int64
}

type ending bool

const (
	ended  ending = false
	gaveUp ending = true
)

func (s *searcher) walk(ctx context.Context, prefixes []string) ending {
	var chunk []int64
	refused := 0
	for response := range s.matches(ctx, prefixes, s.w) {
		if _, possible := slices.BinarySearch(s.only, response); possible || s.only == nil {
			chunk = append(chunk, response)
		}
		if len(chunk) < searchChunk {
			continue
		}
		passed, more := s.pass(chunk)
		if !more {
			return ended
		}
		if chunk, refused = chunk[:0], refused+searchChunk-passed; refused > s.patience {
			return gaveUp
		}
	}
	s.pass(chunk)
	return ended
}

// pass yields the deliveries of some responses that pass, and moves the window past them.
func (s *searcher) pass(responses []int64) (passed int, more bool) {
	var hits []hit
	for r := range s.query(`SELECT response_id, d.id, endpoint_id, state FROM json_each(?) j CROSS JOIN deliveries d ON d.response_id = j.value
		WHERE +created_at >= ? AND +created_at < ?`, list(responses), s.within.from, s.within.to) {
		var h hit
		var endpoint int64
		if r.scan(&h.At, &h.Row, &endpoint, &h.state) && s.w.holds(h.Cursor) &&
			slices.ContainsFunc(s.strands, func(x strand) bool { return x.endpoint == endpoint && x.state == h.state }) {
			hits = append(hits, h)
		}
	}
	if slices.SortFunc(hits, func(a, b hit) int { return a.Compare(b.Cursor) }); !s.w.oldestFirst {
		slices.Reverse(hits)
	}
	for _, h := range hits {
		if !s.yield(h) {
			return 0, false
		}
	}
	if len(responses) > 0 && s.w.oldestFirst {
		s.w.above = data.Cursor{At: responses[len(responses)-1] + 1}
	} else if len(responses) > 0 {
		s.w.below = data.Cursor{At: responses[len(responses)-1]}
	}
	return min(len(hits), len(responses)), true
}

// bound shrinks the window to the responses that the tallies allow.
func (s *searcher) bound() {
	first, last := int64(allTime), int64(allTime)
	if s.within != spanOf(data.Range{}) {
		first, last = max(s.within.from, 0)/quarterHour, s.within.to/quarterHour
	}
	possible := span{forever, 0}
	for _, x := range s.strands {
		var lowest, highest int64
		if s.first(`SELECT min(lowest), max(highest) FROM tallies
			WHERE endpoint_id = ? AND state = ? AND quarter BETWEEN ? AND ? AND deliveries > 0 HAVING count(*)`, x.endpoint, x.state, first, last)(&lowest, &highest) {
			possible = span{min(possible.from, lowest), max(possible.to, highest+1)}
		}
	}
	bounded := windowOf(possible, data.Paging{Before: s.w.below, After: s.w.above})
	s.w.above, s.w.below = bounded.above, bounded.below
}

// narrow lists the responses that the filter leaves.
func (s *searcher) narrow() {
	s.only, s.patience = []int64{}, math.MaxInt
	for _, x := range s.strands {
		s.only = append(s.only, s.numbers("SELECT response_id FROM deliveries WHERE endpoint_id = ? AND state = ? AND created_at >= ? AND created_at < ?",
			x.endpoint, x.state, s.within.from, s.within.to)...)
	}
	slices.Sort(s.only)
}
