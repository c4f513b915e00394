package policy

import (
	"time"

	"waybill/data"
)

// IsHistory tells if a poll's find was submitted before its source was
// created. Services give whole seconds, so that second itself counts as live.
func IsHistory(submitted, created time.Time) bool {
	return submitted.Before(created.Truncate(time.Second))
}

const (
	// manyRows that look new but may be old are worth a question.
	manyRows = 5
	// zoneSlack is the most by which a time read in the wrong zone is off.
	zoneSlack = 26 * time.Hour
)

// A Sheet is what one poll of a file knows, by which it judges each row.
type Sheet struct {
	Created, Now time.Time
	// ZoneGiven is set if the user named the zone of its times.
	ZoneGiven bool
	// LastRead is zero before the first poll, and LastRows counts the rows without an ID then.
	LastRead time.Time
	LastRows int
	// Known and New count the rows without an ID now.
	Known, New int
	// backdated counts the new rows that are dated before the last poll.
	backdated int
	// forestalled counts the known rows without an ID that the last poll did not see.
	forestalled int
}

// CountNew is told of every new row, before any is judged.
func (s *Sheet) CountNew(row data.Row) {
	if s.isBackdated(row) {
		s.backdated++
	}
}

// CountKnown is CountNew for the other rows.
func (s *Sheet) CountKnown(row data.Row, importedAt time.Time) {
	if s.isForestalled(row, importedAt) && row.Identity == (data.Identity{}) {
		s.forestalled++
	}
}

// isForestalled tells if an import stored a row that has no time since the
// last poll, which would have stored it if the sheet had had it then.
func (s Sheet) isForestalled(row data.Row, importedAt time.Time) bool {
	return row.Written.IsZero() && !s.LastRead.IsZero() && importedAt.After(s.LastRead)
}

func (s Sheet) isBackdated(row data.Row) bool {
	return !row.Written.IsZero() && row.SubmittedAt.Before(s.LastRead.Add(-zoneSlack))
}

// rewritten tells if many rows went as many came, or all went: they are probably the same ones.
func (s Sheet) rewritten() bool {
	gone := s.LastRows - s.Known
	return min(gone, s.New) >= manyRows || (s.Known == 0 && min(gone, s.New) >= 2)
}

// looksLive tells if a row's time alone shows it to be no history.
func (s Sheet) looksLive(row data.Row) bool {
	return !row.Written.IsZero() && !IsHistory(row.SubmittedAt, s.Created) && !row.SubmittedAt.After(s.Now.Add(data.SignatureAge))
}

// Overtaken tells if a row that an import stored as history has come live. It
// is held if it may be only another version of a row that has gone.
func (s Sheet) Overtaken(row data.Row, importedAt time.Time) (live bool, hold data.Hold) {
	switch {
	case !s.isForestalled(row, importedAt):
		return !importedAt.Before(s.Created) && s.looksLive(row), ""
	case s.Known-s.forestalled < s.LastRows:
		return true, data.HoldChanged
	}
	return true, ""
}

// Judge tells if a new row is history, which is stored but not sent, or is to be held.
func (s Sheet) Judge(row data.Row) (history bool, hold data.Hold) {
	if s.LastRead.IsZero() {
		return !s.looksLive(row), ""
	}
	if s.rewritten() || (s.backdated >= manyRows && s.isBackdated(row) && !IsHistory(row.SubmittedAt, s.Created)) {
		return false, data.HoldChanged
	}
	created := s.Created
	if bareDate := row.Written.Equal(row.Written.Truncate(24 * time.Hour)); bareDate || (!row.Zoned && !s.ZoneGiven) {
		created = created.Add(-zoneSlack)
	}
	return !row.Written.IsZero() && IsHistory(row.SubmittedAt, created), ""
}
