// Waybillctl is Waybill's command line, and its server without a window. It
// holds no rules: each command calls data.Service and prints what comes back.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"waybill/data"
	"waybill/data/heap"
	"waybill/data/host"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

// settledBy names the flag for an input that an error asks for.
var settledBy = map[string]string{
	"dates":     "--dates dmy or --dates mdy",
	"zone":      "--zone",
	"encoding":  "--encoding",
	"authority": "--authority-file",
}

// A usageError is a fault in the arguments that shows only once a command runs.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// An inputError is a fault in a file that a flag names. It is no wrong usage.
type inputError struct{ error }

// An app is what all commands share.
type app struct {
	dir    string
	server serverFlags
	printer
	// begun tells a command's own errors from cobra's, which are all about usage.
	begun bool
}

// A job is a command's work, once its arguments are checked and the folder is open.
type job func(ctx context.Context, service data.Service, args []string) error

func main() {
	heap.Govern()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal cancels. A second one ends the process at once.
	context.AfterFunc(ctx, stop)

	a := &app{}
	command, err := a.root().ExecuteContextC(ctx)
	_, misused := errors.AsType[usageError](err)
	if invalid, ok := errors.AsType[*data.Error](err); ok {
		// Only the engine knows the kinds, so no flag can check one.
		misused = misused || invalid.Field == "kind"
		if flag := settledBy[invalid.Field]; flag != "" {
			err = fmt.Errorf("%w Use %s.", err, flag) //nolint:revive,staticcheck // It is shown as sentences.
		}
	}
	_, unread := errors.AsType[inputError](err)
	switch {
	case err == nil:
	case misused || !a.begun && !unread:
		fmt.Fprintf(os.Stderr, "waybillctl: %s\nRun '%s --help' for usage.\n", harmless(err.Error()), command.CommandPath())
		os.Exit(exitUsage)
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "waybillctl: Cancelled. What was already done stays done.")
		os.Exit(exitFailed)
	default:
		fmt.Fprintln(os.Stderr, "waybillctl:", harmless(err.Error()))
		os.Exit(exitFailed)
	}
}

func (a *app) root() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := group("waybillctl", "Take in form responses, deliver them as signed webhooks, and see what became of them",
		a.serve(), a.token(), a.status(), a.form(), a.source(), a.endpoint(), a.watch(), a.settings(),
		a.activity(), a.show(), a.export(), a.incident(), a.incoming(), a.responses(), a.response(),
		a.test(), a.retry(), a.addPrevious(), a.release(), a.poll(), a.importFile(),
		a.backup(), a.restore(), a.sample())
	root.Long = root.Short + `.

Every command works whether or not the window or serve is running.
FORM, SOURCE and ENDPOINT are an ID or a name.
Exit status: 0 done, 1 failed, 2 wrong usage.`
	root.Example = `  waybillctl form add Feedback
  waybillctl source add Feedback --kind api
  waybillctl endpoint add Feedback https://example.com/hooks --name CRM
  waybillctl test CRM
  waybillctl serve`
	root.Version = data.Version
	root.SetVersionTemplate("{{.Name}} {{.Version}}\n")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentFlags().StringVar(&a.dir, "data", host.DefaultDir(), "data `folder`, made if missing; also $WAYBILL_DATA")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON object per line")
	a.server.add(root)
	a.addCompletions(root)
	return root
}

// group makes a missing or unknown subcommand wrong usage, where cobra would
// print the help and succeed.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{Use: name, Short: short, Args: cobra.ArbitraryArgs, SuggestionsMinimumDistance: 2}
	parent.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			fmt.Fprint(os.Stderr, parent.UsageString(), "\n")
			return usagef("a command is needed")
		}
		if near := parent.SuggestionsFor(args[0]); len(near) > 0 {
			return usagef("unknown command %q; did you mean %q?", args[0], near[0])
		}
		return usagef("unknown command %q", args[0])
	}
	parent.AddCommand(commands...)
	return parent
}

// command makes a command that runs a job on the data folder, or on a server.
func (a *app) command(use, short string, args cobra.PositionalArgs, run job) *cobra.Command {
	return &cobra.Command{
		Use:   use,
		Short: short,
		Args: func(command *cobra.Command, given []string) error {
			if err := args(command, given); err != nil {
				return fmt.Errorf("%s: %w", command.Use, err)
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			handle, err := a.open(command)
			if err != nil {
				return err
			}
			err = run(command.Context(), handle.Service, args)
			// An owner stays for other commands' calls, and the next in a pipe waits for the end of this output.
			_ = os.Stdout.Close()
			return errors.Join(err, handle.Close())
		},
	}
}

func (a *app) open(command *cobra.Command) (*host.Handle, error) {
	a.begun = true
	if command.Flags().Changed("data") {
		a.server.url = "" // The flag outweighs the environment.
	}
	if a.server.url != "" {
		return a.server.connect(command.Context())
	}
	return host.Open(command.Context(), host.Config{Dir: a.dir, Role: host.Command})
}
