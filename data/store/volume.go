package store

import (
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// The index reads a whole term lazily, but gathers every match of a prefix
// before it gives the first, and cannot be stopped meanwhile. So it is kept in
// volumes, each for a run of rows, and a search opens only as many as it needs.

const (
	volumeRows = 1 << 14
	// mostSpellings is how many whole terms a prefix is spelled out as.
	mostSpellings = 8
)

type volume int64

func volumeOf(row int64) volume { return volume(row / volumeRows) }

// tag starts each of a volume's terms. No prefix that is searched for starts so.
func (v volume) tag() string {
	if v == 0 {
		return ""
	}
	return "_" + strconv.FormatInt(int64(v), 36) + "_"
}

// matches yields, in a window's order, the rows that have a term for each prefix.
func (c *conn) matches(ctx context.Context, prefixes []string, w window) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		query := "SELECT rowid FROM search WHERE search MATCH ? AND rowid >= ? AND rowid <= ? ORDER BY rowid DESC"
		v, last, step := volumeOf(w.below.At), volumeOf(w.above.At), volume(-1)
		if w.oldestFirst {
			query, v, last, step = strings.TrimSuffix(query, " DESC"), last, v, 1
		}
		// The longest is the likeliest to rule a volume out.
		prefixes := slices.SortedFunc(slices.Values(prefixes), func(a, b string) int { return len(b) - len(a) })
		for ; (last-v)*step >= 0 && ctx.Err() == nil; v += step {
			expression := c.expression(v, prefixes)
			if expression == "" {
				continue
			}
			for r := range c.query(query, expression, w.above.At, w.below.At) {
				var row int64
				if !r.scan(&row) || ctx.Err() != nil || !yield(row) {
					return
				}
			}
		}
	}
}

// expression returns the query of a volume, or "" if nothing in it can match.
// Terms hold no quotation mark, so in quotes they are never syntax.
func (c *conn) expression(v volume, prefixes []string) string {
	var all []string
	for _, prefix := range prefixes {
		prefix = v.tag() + prefix
		var spellings []string
		for from := prefix; len(spellings) <= mostSpellings; {
			var term string
			if !c.first("SELECT term FROM search_terms WHERE term >= ? LIMIT 1", from)(&term) || !strings.HasPrefix(term, prefix) {
				break
			}
			spellings, from = append(spellings, `"`+term+`"`), term+"!"
		}
		switch {
		case len(spellings) == 0:
			return ""
		case len(spellings) > mostSpellings:
			all = append(all, `"`+prefix+`"*`)
		default:
			all = append(all, "("+strings.Join(spellings, " OR ")+")")
		}
	}
	return strings.Join(all, " AND ")
}
