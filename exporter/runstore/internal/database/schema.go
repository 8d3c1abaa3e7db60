package database

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
)

// applicationID marks the file as ours: "runf".
const applicationID = 0x72756e66

//go:embed migrations/*.sql
var migrationFiles embed.FS

// migrations lists the scripts in order. The schema's version is how many have run.
func migrations() []string {
	// Reading embedded files cannot fail.
	names, _ := fs.Glob(migrationFiles, "migrations/*.sql")
	scripts := make([]string, len(names))
	for i, name := range names {
		script, _ := migrationFiles.ReadFile(name)
		scripts[i] = string(script)
	}
	return scripts
}

// inspect checks the file through a read-only connection, because merely
// opening it for writing sets its journal mode.
func inspect(ctx context.Context, path string) error {
	pool, err := connect(path, inspectOptions, 1)
	if err != nil {
		return err
	}
	defer pool.Close()
	_, err = schemaVersion(ctx, pool, len(migrations()))
	return err
}

func schemaVersion(ctx context.Context, from querier, latest int) (int, error) {
	var application, version, objects int
	err := from.QueryRowContext(ctx, `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&application, &version, &objects)
	switch {
	case err != nil:
		return 0, err
	case application != applicationID && (objects > 0 || version != 0), version < 0:
		return 0, errors.New("it belongs to another program; set path to another file")
	case version > latest:
		return 0, fmt.Errorf("a newer runfailure wrote it (schema %d, and this one knows up to %d); upgrade, or set path to another file", version, latest)
	}
	return version, nil
}

func migrate(ctx context.Context, writer *sql.DB, scripts []string) error {
	return transact(ctx, writer, func(tx *sql.Tx) error {
		version, err := schemaVersion(ctx, tx, len(scripts))
		if err != nil {
			return err
		}
		from := version
		for ; version < len(scripts); version++ {
			stamp := fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d;", applicationID, version+1)
			if _, err := tx.ExecContext(ctx, stamp+scripts[version]); err != nil {
				return fmt.Errorf("migration to schema %d: %w", version+1, err)
			}
		}
		if from != 1 {
			return nil
		}
		if err := upgradeSuperseded(ctx, tx); err != nil {
			return err
		}
		return upgradeRuns(ctx, tx)
	})
}
