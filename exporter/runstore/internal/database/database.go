// Package database keeps runs, their problems and their checkpoints in SQLite.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // registers the driver
)

const (
	readerConnections = 4

	inspectOptions = "mode=ro&_pragma=busy_timeout(5000)"
	readerOptions  = "_pragma=busy_timeout(5000)&_pragma=query_only(1)"
	// A commit is on disk before it returns, since it is what acknowledges a verdict.
	writerOptions = "_pragma=busy_timeout(5000)&_auto_vacuum=incremental&_journal_mode=wal&_synchronous=full" +
		"&_pragma=journal_size_limit(16777216)&_pragma=cache_size(-16384)&_txlock=immediate"
)

// DB is safe for concurrent use. Reads do not wait for writes.
type DB struct {
	writer, reader *sql.DB
	maxBytes       int64
	// notices is nil unless they are kept.
	notices chan struct{}
}

// Open opens or creates the file at path and brings its schema up to date. A
// file that this version does not understand is refused and not written to.
// Past maxBytes, the runs stored first are dropped; 0 means no limit.
func Open(ctx context.Context, path string, maxBytes int64) (*DB, error) {
	db, err := open(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("cannot open the run database %s: %w", path, err)
	}
	db.maxBytes = maxBytes
	return db, nil
}

func open(ctx context.Context, path string) (*DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := createPrivate(path); err != nil {
		return nil, err
	}
	if err := inspect(ctx, path); err != nil {
		return nil, err
	}
	writer, err := connect(path, writerOptions, 1)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, writer, migrations()); err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	reader, err := connect(path, readerOptions, readerConnections)
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	return &DB{writer: writer, reader: reader}, nil
}

// createPrivate creates a missing file, which SQLite would make readable by everyone.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

func connect(path, options string, connections int) (*sql.DB, error) {
	source := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	pool, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	return pool, nil
}

// Close waits for running statements and closes the file.
func (db *DB) Close() error {
	return errors.Join(db.reader.Close(), db.writer.Close())
}

// transact commits what do did, or nothing.
func transact(ctx context.Context, pool *sql.DB, do func(*sql.Tx) error) error {
	tx, err := pool.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := do(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// querier is a pool or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// hasRow takes the error of scanning one row.
func hasRow(err error) (bool, error) {
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	return err == nil, err
}

// collect runs a query and scans each of its rows.
func collect[T any](ctx context.Context, from querier, query clause, scan func(*sql.Rows, *T) error) ([]T, error) {
	rows, err := from.QueryContext(ctx, query.text, query.args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var one T
		if err := scan(rows, &one); err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}
