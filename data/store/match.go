package store

import (
	"cmp"
	"context"
	"iter"
	"time"

	"waybill/data"
)

// Rows without an ID are matched to a form's stored rows in two steps. First
// exactly: same time, same content, and so many twins of each. Then what is
// left on both sides is paired by likeness; see alike.go.
//
// The work is done in temporary tables, so memory stays flat.

// A MatchedRow is a row whose draft has an identity.
type MatchedRow struct {
	data.Row
	// Known is set if the form has the row, or had until it was deleted.
	Known bool
	// ImportedAt is set for a known row that is still only an import's history.
	ImportedAt time.Time

	uid  string
	mark *rowMark
}

// Arrival makes the row ready to store.
func (r MatchedRow) Arrival(form *Form, now time.Time) (Arrival, error) {
	arrival, err := newArrival(form, r.uid, r.Draft, now)
	arrival.mark = r.mark
	return arrival, err
}

// A Matching is a file's rows, matched.
type Matching struct {
	Rows iter.Seq2[MatchedRow, error]
	// Unnamed counts the rows without an ID, and Known those of them that the form has.
	Unnamed, Known int
}

// AnyFile tells Match that nothing is known of where a file comes from.
const AnyFile = -1

// Match reads the rows once, and gives use a matching that reads them again.
// For a sheet that was read before, hadRows is what Unnamed was then. No other
// file may be stored in the form meanwhile.
func (s *Store) Match(ctx context.Context, form *Form, rows iter.Seq2[data.Row, error], hadRows int, use func(Matching) error) error {
	return withOwnConn(ctx, dataSource(s.path), func(c *conn) error {
		m := matcher{conn: c, form: form}
		if err := m.load(ctx, rows); err != nil {
			return err
		}
		if m.firstFile = m.number("SELECT EXISTS (SELECT 1 FROM marks WHERE form_id = ?)", form.Row) == 0; m.firstFile {
			m.numberTwins()
		} else {
			m.chooseClock()
			m.numberTwins()
			m.pairAlike(ctx, m.pairExactly(), int64(hadRows))
		}
		matching := Matching{
			Rows:    m.matched(rows),
			Unnamed: int(m.number("SELECT count(*) FROM temp.twins")),
			Known:   int(m.number("SELECT count(*) FROM temp.pairs")),
		}
		if err := cmp.Or(m.err, ctx.Err()); err != nil {
			return err
		}
		if err := use(matching); err != nil {
			return err
		}
		s.refreshMarks(m)
		return nil
	})
}

type matcher struct {
	*conn
	form *Form
	// firstFile is set if the form has never had a row without an ID.
	firstFile bool
}

func (m matcher) load(ctx context.Context, rows iter.Seq2[data.Row, error]) error {
	m.exec("CREATE TEMP TABLE file (place INTEGER PRIMARY KEY, at INTEGER, other INTEGER, hash INTEGER, sketch BLOB)")
	m.exec("CREATE TEMP TABLE twins (place INTEGER PRIMARY KEY, twin INTEGER)")
	// An exact pair has no likeness.
	m.exec("CREATE TEMP TABLE pairs (place INTEGER PRIMARY KEY, mark INTEGER UNIQUE, likeness REAL, coarse INTEGER)")
	m.exec("BEGIN")
	defer m.exec("COMMIT")
	place := 0
	for row, err := range rows {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if place++; row.Identity != (data.Identity{}) {
			continue
		}
		// A time is known by its instant if the file gives the zone, and else as it is written.
		var at, other int64
		if !row.Written.IsZero() {
			if at, other = row.Written.UnixMicro(), row.SubmittedAt.UnixMicro(); row.Zoned {
				at, other = other, at
			}
		}
		hash, sketch := fingerprint(row.Answers, isCoarse(at))
		m.exec("INSERT INTO temp.file VALUES (?, ?, ?, ?, ?)", place, at, other, hash, []byte(sketch))
	}
	return nil
}

// chooseClock moves the file's times to where the stored rows are, as when a
// form's own export, which gives the zone, follows its linked sheet.
func (m matcher) chooseClock() {
	var agree, otherAgree int
	m.first(`SELECT count(*) FILTER (WHERE EXISTS (SELECT 1 FROM marks WHERE form_id = ?1 AND at = f.at)),
		count(*) FILTER (WHERE EXISTS (SELECT 1 FROM marks WHERE form_id = ?1 AND at = f.other)) FROM temp.file f`, m.form.Row)(&agree, &otherAgree)
	if otherAgree > agree {
		m.exec("UPDATE temp.file SET at = other")
	} else if agree == 0 {
		// Equal rows that agree to the second, but for a zone's offset, give that offset.
		m.exec(`WITH some AS MATERIALIZED (SELECT at, hash FROM temp.file WHERE at % 60000000 != 0 LIMIT 16),
			best AS MATERIALIZED (SELECT k.at - f.at AS shift FROM marks k CROSS JOIN some f USING (hash)
				WHERE form_id = ?1 AND shift % ?2 = 0 AND abs(shift) <= 104 * ?2
				GROUP BY shift HAVING count(*) >= 2 AND 2 * count(*) > (SELECT count(*) FROM some) ORDER BY count(*) DESC LIMIT 1)
			UPDATE temp.file SET at = at + shift FROM best WHERE at != 0`, m.form.Row, quarterHour)
	}
}

func (m matcher) numberTwins() {
	m.exec("INSERT INTO temp.twins SELECT place, row_number() OVER (PARTITION BY at, hash ORDER BY place) FROM temp.file")
}

func (m matcher) pairExactly() int64 {
	return m.exec(`INSERT INTO temp.pairs (place, mark) SELECT place, response_id FROM temp.file f JOIN temp.twins t USING (place)
		CROSS JOIN marks k ON form_id = ? AND k.at = f.at AND k.hash = f.hash AND k.twin = t.twin`, m.form.Row)
}

// refreshMarks makes changed rows known as they are now, so that small changes
// do not add up. Should it fail, they are paired by likeness once more.
func (s *Store) refreshMarks(m matcher) {
	for after := int64(0); ; {
		var marks []rowMark
		var responses []int64
		for r := range m.query(`SELECT place, mark, hash, twin, sketch FROM temp.pairs JOIN temp.file USING (place) JOIN temp.twins USING (place)
			WHERE place > ? AND likeness IS NOT NULL ORDER BY place LIMIT ?`, after, batchSize) {
			var mark rowMark
			var response int64
			r.scan(&after, &response, &mark.hash, &mark.twin, (*[]byte)(&mark.sketch))
			marks, responses = append(marks, mark), append(responses, response)
		}
		if len(marks) == 0 || s.write(func(t *tx) error {
			for i, mark := range marks {
				t.exec("UPDATE OR IGNORE marks SET hash = ?, twin = ?, sketch = ? WHERE response_id = ?", mark.hash, mark.twin, []byte(mark.sketch), responses[i])
			}
			return nil
		}) != nil {
			return
		}
	}
}
