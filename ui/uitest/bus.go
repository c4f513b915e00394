package uitest

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"waybill/ui/uitest/bus"
)

// StartBus starts a session bus of the test's own, and returns the way to give it a tray.
func StartBus(t *testing.T, folder string) (hostTray func()) {
	t.Helper()
	if _, err := exec.LookPath("dbus-daemon"); err != nil {
		t.Skip("dbus-daemon is not installed")
	}
	require.NoError(t, bus.Start(t.Context(), folder))
	return func() { require.NoError(t, bus.HostTray(t.Context(), folder)) }
}

// AddTray gives the desktop a tray, before the app is launched.
func (d *Desktop) AddTray() {
	d.t.Helper()
	StartBus(d.t, d.Home)()
}
