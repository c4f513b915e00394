package host

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"waybill/data"
	"waybill/data/control"
)

const (
	// lockName is not the database: closing a second descriptor of that would drop SQLite's own locks.
	lockName = "waybill.lock"
	cardName = "control.json"
)

// DefaultDir is $WAYBILL_DATA, or else Waybill's place in the user's data folder.
func DefaultDir() string {
	return cmp.Or(os.Getenv("WAYBILL_DATA"), filepath.Join(xdg.DataHome, "waybill"))
}

// MayBeOwned tells, without opening a data folder, if it is worth asking its owner anything.
func MayBeOwned(dir string) bool {
	_, announced := folder(cmp.Or(dir, DefaultDir())).readCard()
	return announced
}

// A folder is the path of a data folder that exists and is owner-only.
type folder string

// A card tells other processes how to reach the owner. It counts only while
// the lock is held: a killed owner leaves its card behind.
type card struct {
	control.Address
	Role Role `json:"role"`
	PID  int  `json:"pid"`
}

func prepareFolder(dir string) (folder, error) {
	const ownerOnly = 0o700
	f := folder(dir)
	if info, err := os.Stat(dir); err == nil && info.Mode()&fs.ModeSticky != 0 {
		return "", data.Errorf(data.Invalid, "%s is shared between users. Give Waybill a folder of its own inside it.", dir)
	}
	if err := os.MkdirAll(dir, ownerOnly); err != nil {
		return "", f.trouble(err)
	}
	return f, f.trouble(os.Chmod(dir, ownerOnly))
}

// tryLock returns nil while another process owns the folder.
func (f folder) tryLock() (*flock.Flock, error) {
	lock := flock.New(f.file(lockName))
	if locked, err := lock.TryLock(); !locked {
		return nil, f.trouble(err)
	}
	return lock, nil
}

// readCard takes a card that is half written for one that is not there yet.
func (f folder) readCard() (card, bool) {
	var found card
	text, err := os.ReadFile(f.file(cardName))
	if err != nil || json.Unmarshal(text, &found) != nil {
		return card{}, false
	}
	return found, true
}

func (f folder) writeCard(c card) error {
	text, err := json.Marshal(c)
	if err == nil {
		err = os.WriteFile(f.file(cardName), text, 0o600)
	}
	return f.trouble(err)
}

func (f folder) removeCard() error {
	if err := os.Remove(f.file(cardName)); !errors.Is(err, fs.ErrNotExist) {
		return f.trouble(err)
	}
	return nil
}

func (f folder) file(name string) string { return filepath.Join(string(f), name) }

func (f folder) trouble(err error) error {
	if err == nil {
		return nil
	}
	return data.Errorf(data.Unavailable, "The data folder %s cannot be used: %v.", f, err)
}
