package follow

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// A position is how far the dashboard has acknowledged the table. An older one is always safe.
type position struct {
	// Latest is the highest cursor that was reported, apart from those that were dated ahead.
	Latest sql.NullString
	// Floor is a cursor below which no row can appear any more.
	Floor sql.NullString
}

func loadPosition(path string) (p position, err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return p, fmt.Errorf("create the data folder: %w", err)
	}
	content, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return p, nil
	}
	if err == nil {
		err = json.Unmarshal(content, &p)
	}
	if err != nil {
		return p, fmt.Errorf("read %s: %w; remove it to read the table from its beginning", path, err)
	}
	return p, nil
}

func (p position) save(path string) error {
	file, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(json.NewEncoder(file).Encode(p), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
