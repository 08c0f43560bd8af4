package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"net"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"
)

const (
	connectTimeout = 5 * time.Second
	// silenceLimit ends a wait on a frozen connection, which a cancelled context alone does not.
	silenceLimit = 30 * time.Second
	// migrationSilenceLimit lets a migration build an index on a large table.
	migrationSilenceLimit = 6 * time.Hour
)

func connect(url string, silence time.Duration) (*sqlx.DB, error) {
	config, err := readURL(url)
	if err != nil {
		return nil, err
	}
	// Without it a query takes two round trips, and PgBouncer may give each to another backend.
	config.BinaryParameters = true
	config.FallbackApplicationName = "samekey"
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	connector, err := pq.NewConnectorConfig(config)
	if err != nil {
		return nil, err
	}
	connector.Dialer(impatientDialer{silence})
	return sqlx.NewDb(sql.OpenDB(wrappingConnector{connector}), "postgres"), nil
}

type wrappingConnector struct{ driver.Connector }

func (c wrappingConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &pathConn{driverConn: unstickingConn{conn.(driverConn)}}, nil
}

// driverConn and driverRows are what the driver offers, which a wrapper must not hide.
type (
	driverConn interface {
		driver.Conn
		driver.ConnBeginTx
		driver.ConnPrepareContext
		driver.ExecerContext
		driver.QueryerContext
		driver.NamedValueChecker
		driver.Pinger
		driver.SessionResetter
		driver.Validator
	}
	driverRows interface {
		driver.RowsColumnTypeDatabaseTypeName
		driver.RowsColumnTypeScanType
	}
)

type impatientDialer struct{ silence time.Duration }

func (d impatientDialer) Dial(network, address string) (net.Conn, error) {
	return d.DialTimeout(network, address, connectTimeout)
}

func (d impatientDialer) DialTimeout(network, address string, timeout time.Duration) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: timeout}).DialContext(context.Background(), network, address)
	if err != nil {
		return nil, err
	}
	return &impatientConn{Conn: conn, silence: d.silence}, nil
}

// impatientConn gives each read and write a deadline, unless the driver has set its own.
type impatientConn struct {
	net.Conn
	silence        time.Duration
	driverDeadline bool
}

func (c *impatientConn) SetDeadline(deadline time.Time) error {
	c.driverDeadline = !deadline.IsZero()
	return c.Conn.SetDeadline(deadline)
}

func (c *impatientConn) Read(p []byte) (int, error) {
	if !c.driverDeadline {
		_ = c.SetReadDeadline(time.Now().Add(c.silence)) // a closed connection fails the read too
	}
	n, err := c.Conn.Read(p)
	if err != nil {
		_ = c.Close() // or an answer that came late could pass for that of the next statement
	}
	return n, err
}

func (c *impatientConn) Write(p []byte) (int, error) {
	if !c.driverDeadline {
		_ = c.SetWriteDeadline(time.Now().Add(c.silence))
	}
	return c.Conn.Write(p)
}

// Pool connects as a [Store] does, for a tool that keeps tables of its own.
func Pool(url string) (*sql.DB, error) {
	pool, err := connect(url, silenceLimit)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(maxConnections)
	pool.SetMaxIdleConns(maxConnections)
	return pool.DB, nil
}
