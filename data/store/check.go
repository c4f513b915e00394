package store

import (
	"context"

	"waybill/data"
)

// Check reads a whole database that no one is writing, and tells if it is
// sound and if the counts that it keeps agree with its rows.
func Check(path string) error {
	return withOwnConn(context.Background(), dataSource(path), func(c *conn) error {
		var verdict string
		if c.first("PRAGMA integrity_check(1)")(&verdict); verdict != "ok" {
			return data.Errorf(data.Unavailable, "The database is damaged: %s.", verdict)
		}
		for fault, query := range map[string]string{
			"deliveries are miscounted": `SELECT count(*) FROM (SELECT sum(n) AS off FROM (
				SELECT endpoint_id, state, quarter, deliveries AS n FROM tallies
				UNION ALL SELECT endpoint_id, state, -1, -1 FROM deliveries
				UNION ALL SELECT endpoint_id, state, created_at / 900000000, -1 FROM deliveries) GROUP BY endpoint_id, state, quarter) WHERE off != 0`,
			"responses are miscounted": `SELECT count(*) FROM forms f WHERE NOT removed AND (responses, held) !=
				(SELECT count(*), coalesce(sum(hold != ''), 0) FROM responses WHERE form_id = f.id AND ` + shown + ")",
			"attempts are miscounted": `SELECT (SELECT count(*) FROM attempts) != (SELECT coalesce(sum(attempts - (state = 3 AND NOT EXISTS
				(SELECT 1 FROM attempts WHERE delivery_id = d.id AND number = d.attempts))), 0) FROM deliveries d)`,
			"a delivery has nothing to send": `SELECT count(*) FROM deliveries WHERE response_id NOT IN
				(SELECT id FROM responses WHERE form_id > 0 UNION ALL SELECT id FROM payloads)`,
		} {
			if c.number(query) != 0 {
				return data.Errorf(data.Unavailable, "In the database, %s.", fault)
			}
		}
		return nil
	})
}
