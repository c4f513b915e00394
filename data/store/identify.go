package store

import (
	"cmp"
	"database/sql"
	"iter"
	"time"

	"waybill/data"
)

// importedAt is the time of response r's import, while it is only that import's history.
const importedAt = "CASE WHEN r.source_id < 0 AND NOT r.live THEN r.received_at END"

// A rowMatch is what matching found for a row without an ID.
type rowMatch struct {
	mark rowMark
	// uid is empty if the row is new.
	uid      string
	imported sql.NullInt64
}

// matched reads the file again, and tells of each row what the form has of it.
func (m matcher) matched(rows iter.Seq2[data.Row, error]) iter.Seq2[MatchedRow, error] {
	return func(yield func(MatchedRow, error) bool) {
		place := 0
		var ahead []rowMatch
		for row, err := range rows {
			matched := MatchedRow{Row: row}
			switch place++; {
			case err != nil:
			case row.Identity != data.Identity{}:
				m.identify(&matched)
			default:
				if len(ahead) == 0 {
					ahead = m.matchesFrom(place)
				}
				if len(ahead) > 0 {
					m.name(&matched, ahead[0])
					ahead = ahead[1:]
				}
			}
			if err = cmp.Or(err, explain(m.err)); !yield(matched, err) || err != nil {
				return
			}
		}
	}
}

func (m matcher) matchesFrom(place int) (batch []rowMatch) {
	for r := range m.query(`SELECT at, hash, twin, sketch, coalesce(r.uid, ''), `+importedAt+` FROM temp.file CROSS JOIN temp.twins USING (place)
		LEFT JOIN temp.pairs USING (place) LEFT JOIN responses r ON r.id = mark WHERE place >= ? ORDER BY place LIMIT ?`, place, batchSize) {
		var p rowMatch
		r.scan(&p.mark.at, &p.mark.hash, &p.mark.twin, (*[]byte)(&p.mark.sketch), &p.uid, &p.imported)
		batch = append(batch, p)
	}
	return batch
}

// find tells if the form has a response, or had until it was deleted.
func (m matcher) find(uid string) (imported sql.NullInt64, found bool) {
	found = m.first("SELECT "+importedAt+" FROM responses r WHERE uid = ? AND abs(form_id) = ?", uid, m.form.Row)(&imported)
	return imported, found
}

// identify looks for a row by its ID. A file that Waybill wrote names responses by its own.
func (m matcher) identify(r *MatchedRow) {
	r.uid = data.ResponseID(m.form.ID, r.Identity, time.Time{})
	for _, uid := range []string{r.uid, r.Identity.ID} {
		if imported, found := m.find(uid); found {
			r.Known, r.uid, r.ImportedAt = true, uid, timeOfNull(imported)
			return
		}
	}
}

// name gives a row without an ID that of its pair, or else a new one.
func (m matcher) name(r *MatchedRow, p rowMatch) {
	if p.uid != "" {
		r.Known, r.uid, r.ImportedAt = true, p.uid, timeOfNull(p.imported)
		return
	}
	r.mark = &p.mark
	// A row that has been edited since may hold the ID that this content gives.
	for identity := p.mark.identity(); ; identity.ID += "+" {
		r.uid = data.ResponseID(m.form.ID, identity, time.Time{})
		if m.firstFile {
			return
		}
		if _, taken := m.find(r.uid); !taken {
			return
		}
	}
}
