package main

import (
	"runtime"

	"fyne.io/fyne/v2"
)

type (
	stillApp      struct{ fyne.App }
	stillSettings struct{ fyne.Settings }
)

func (a stillApp) Settings() fyne.Settings { return stillSettings{a.App.Settings()} }

func (stillSettings) ShowAnimations() bool { return false }

// keepStill does what Fyne's no_animations tag does, in any build. A blinking
// caret redraws the whole window many times a second, and goes on for a minute
// after its dialog has closed. On macOS Fyne needs its own settings, so there
// only the tag, which packages are built with, can stop it.
func keepStill(application fyne.App) {
	if runtime.GOOS != "darwin" {
		fyne.SetCurrentApp(stillApp{application})
	}
}
