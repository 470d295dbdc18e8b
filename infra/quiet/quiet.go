// Package quiet runs a Pulumi program whose failure shows its cause and nothing else.
package quiet

import (
	"fmt"
	"os"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/constant"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Run is pulumi.Run without one message. When a resource fails, the engine reports it and stops listening.
// pulumi.Run then reports the calls that were cut off, above the real cause.
func Run(program pulumi.RunFunc) {
	logged := false
	err := pulumi.RunErr(func(ctx *pulumi.Context) error {
		err := program(ctx)
		logged = err != nil && !cutOff(err) && ctx.Log.Error(err.Error(), nil) == nil
		return err
	})
	if err == nil {
		return
	}
	if !logged && !cutOff(err) {
		fmt.Fprintln(os.Stderr, "error:", err)
	}
	os.Exit(constant.ExitStatusLoggedError)
}

// cutOff goes by the engine's words, since its code, Unavailable, is also that of a plugin that crashed.
func cutOff(err error) bool { return strings.Contains(err.Error(), "resource monitor shut down") }
