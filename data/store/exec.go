package store

import (
	"context"
	"database/sql/driver"
)

// commands are a connection's statements that return no rows. They go straight
// to the driver: database/sql would copy the arguments of every call, which
// came to a seventh of all that a delivery allocates.
type commands struct {
	prepared  map[string]driver.Stmt
	arguments []driver.NamedValue
}

// exec returns the number of rows that the statement wrote.
func (c *conn) exec(query string, args ...any) (count int64) {
	if c.err == nil {
		c.err = c.sql.Raw(func(raw any) (err error) {
			count, err = c.commands.run(raw.(driver.Conn), query, args)
			return err
		})
	}
	c.changed += count
	return count
}

func (c *commands) run(raw driver.Conn, query string, args []any) (count int64, err error) {
	statement := c.prepared[query]
	if statement == nil {
		if statement, err = raw.Prepare(query); err != nil {
			return 0, err
		}
		c.prepared[query] = statement
	}
	c.arguments = c.arguments[:0]
	defer func() { clear(c.arguments) }()
	for i, arg := range args {
		value, err := driver.DefaultParameterConverter.ConvertValue(arg)
		if err != nil {
			return 0, err
		}
		c.arguments = append(c.arguments, driver.NamedValue{Ordinal: i + 1, Value: value})
	}
	result, err := statement.(driver.StmtExecContext).ExecContext(context.Background(), c.arguments)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (c *commands) close(any) error {
	for _, statement := range c.prepared {
		_ = statement.Close()
	}
	return nil
}
