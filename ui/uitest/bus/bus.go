// Package bus runs a session bus apart from the user's, for tests and the benchmark.
package bus

import (
	"bufio"
	"context"
	"os/exec"
	"path/filepath"

	"github.com/godbus/dbus/v5"
)

// Address is where Start listens. Until then nothing does, which keeps a program off the user's own bus.
func Address(folder string) string { return "unix:path=" + filepath.Join(folder, "bus") }

// Start returns once the bus answers. It runs until ctx ends.
func Start(ctx context.Context, folder string) error {
	daemon := exec.CommandContext(ctx, "dbus-daemon", "--session", "--print-address", "--address", Address(folder))
	out, err := daemon.StdoutPipe()
	if err == nil {
		err = daemon.Start()
	}
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = daemon.Wait() })
	_, err = bufio.NewReader(out).ReadString('\n')
	return err
}

// HostTray stands in for a desktop's panel, until ctx ends.
func HostTray(ctx context.Context, folder string) error {
	panel, err := dbus.Connect(Address(folder), dbus.WithContext(ctx))
	if err == nil {
		_, err = panel.RequestName("org.kde.StatusNotifierWatcher", 0)
	}
	return err
}
