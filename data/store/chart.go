package store

import (
	"math"

	"waybill/data"
)

// Chart counts deliveries by day, from the tallies alone.
func (s *Store) Chart(query data.ChartQuery) (data.Chart, error) {
	endpoints, err := s.Catalog().Chosen(query.Filter)
	if err != nil {
		return data.Chart{}, err
	}
	chart := data.Chart{Days: make([]data.Counts, len(query.Days))}
	var delivered tally
	err = s.read(func(c *conn) error {
		for _, strand := range c.strands(endpoints, allStates) {
			for day, within := range query.Days {
				var sum tally
				c.first(`SELECT coalesce(sum(deliveries), 0), coalesce(sum(pace), 0) FROM tallies
					WHERE endpoint_id = ? AND state = ? AND quarter >= ? AND quarter < ?`,
					strand.endpoint, strand.state, max(within.Since.UnixMicro()/quarterHour, 0), within.Until.UnixMicro()/quarterHour)(&sum.deliveries, &sum.pace)
				chart.Days[day] = chart.Days[day].Plus(strand.state.counts(sum.deliveries))
				if strand.state == stateDelivered && sum.pace > 0 {
					delivered = tally{deliveries: delivered.deliveries + sum.deliveries, pace: delivered.pace + sum.pace}
				}
			}
		}
		return nil
	})
	if delivered.deliveries > 0 {
		chart.TypicalReply = durationOf(int64(math.Exp(float64(delivered.pace) / float64(delivered.deliveries) / paceScale)))
	}
	return chart, err
}
