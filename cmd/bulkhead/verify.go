package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/verify"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

type verifyFlags struct {
	auditFlags
	verify.Options
	suiteFile, check string
}

func newVerifyCommand() *cobra.Command {
	var flags verifyFlags
	cmd := &cobra.Command{
		Use:   "verify [--suite FILE] -- LAUNCHER...",
		Short: "Run the containment tests against a real sandbox",
		Long: "Run the containment tests against a real sandbox.\n\n" +
			"The launcher is run with a probe's command after it. In it {workspace} stands for a\n" +
			"scratch workspace that the guest must see, and {run} for the run's id. A wrapper\n" +
			"that shares its current directory needs neither.",
		Example: "  bulkhead verify --guest-workspace /w -- podman run --rm --network=none -v {workspace}:/w agent\n" +
			"  bulkhead verify --check result.json",
		RunE: func(cmd *cobra.Command, launcher []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			flags.Launcher = launcher
			if err := flags.loadSuite(); err != nil {
				return err
			}
			if flags.check != "" {
				return flags.checkSaved(ctx, cmd)
			}
			return flags.runTests(ctx, cmd)
		},
	}
	flags.register(cmd)
	set := cmd.Flags()
	set.SetInterspersed(false)
	set.StringVar(&flags.suiteFile, "suite", "", "read how to reach the broker, logs, package proxy and kill switch from `FILE`")
	set.StringVar(&flags.GuestWorkspace, "guest-workspace", "", "the `PATH` at which the guest sees {workspace}")
	set.StringVar(&flags.Probe, "probe", "", "run the build of bulkhead in `FILE` in the guest, for one of another platform")
	set.DurationVar(&flags.Timeout, "timeout", time.Minute, "give up on one start of the guest after `DURATION`")
	set.StringSliceVar(&flags.Only, "test", nil, "run only the test `NAME`: "+strings.Join(verify.TestNames(), ", "))
	set.StringVar(&flags.check, "check", "", "run nothing, and report whether the saved result in `FILE` still holds")
	return cmd
}

func (f *verifyFlags) loadSuite() error {
	if f.Suite = verify.DefaultSuite(); f.suiteFile == "" {
		return nil
	}
	saved, err := engine.ReadNamed(f.suiteFile)
	if err == nil {
		f.Suite, err = verify.ParseSuite(doc.NewSource(f.suiteFile, doc.Decode(saved)))
	}
	if err != nil {
		return fmt.Errorf("--suite: %w", err)
	}
	return nil
}

func (f *verifyFlags) inputs() verify.Inputs {
	inputs := verify.Inputs{Launcher: f.Launcher, Components: f.Suite.Components, Files: map[string][]string{"policy": slices.Concat(f.policies, f.within)}}
	if f.suiteFile != "" {
		inputs.Files["suite"] = []string{f.suiteFile}
	}
	if len(f.Launcher) > 0 {
		// A launcher that is no container command simply names no image.
		launched, _ := engine.ReadLaunch(f.Launcher)
		for _, subject := range launched.Subjects {
			for image := range fact.Of[fact.Image](subject) {
				inputs.Images = append(inputs.Images, image.Reference)
			}
		}
	}
	return inputs
}

func (f *verifyFlags) runTests(ctx context.Context, cmd *cobra.Command) (err error) {
	if len(f.Launcher) == 0 {
		return errors.New("verify needs a launcher after --, or --check")
	}
	if _, err := exec.LookPath(f.Launcher[0]); err != nil {
		return fmt.Errorf("cannot run the launcher: %w", err)
	}
	for _, name := range f.Only {
		if !slices.Contains(verify.TestNames(), name) {
			return fmt.Errorf("--test: unknown test %q; use %s", name, strings.Join(verify.TestNames(), ", "))
		}
	}
	if f.Self, err = os.Executable(); err != nil {
		return err
	}
	f.Probe = cmp.Or(f.Probe, f.Self)
	inputs := f.inputs()
	digests, err := inputs.Digests(ctx)
	if err != nil {
		return err
	}
	tests, err := verify.Run(ctx, f.Options)
	if err != nil {
		return err
	}
	var notes []string
	for _, image := range inputs.Images {
		if !strings.Contains(image, "@sha256:") {
			notes = append(notes, "The image "+image+" has no digest, so --check cannot see it change. Pin it, or list it under the suite's components.")
		}
	}
	target := finding.Target{ID: filepath.Base(f.Launcher[0]), Kind: finding.TargetVerify}
	return f.conclude(cmd, target, verify.Facts("<launcher>", tests, nil), func(result *finding.Result) {
		result.Tests, result.Digests, result.Notes = tests, digests, append(result.Notes, notes...)
	})
}

func (f *verifyFlags) checkSaved(ctx context.Context, cmd *cobra.Command) error {
	text, err := engine.ReadNamed(f.check)
	if err != nil {
		return fmt.Errorf("--check: %w", err)
	}
	var saved finding.Result
	if err := json.Unmarshal([]byte(doc.Decode(text)), &saved); err != nil || saved.Version != finding.ResultVersion || len(saved.Tests) == 0 || len(saved.Digests) == 0 {
		return fmt.Errorf("--check: %s is no result of `bulkhead verify --format json` in version %d", f.check, finding.ResultVersion)
	}
	stale, unchecked, err := f.inputs().Stale(ctx, saved.Digests, f.suiteFile != "")
	if err != nil {
		return err
	}
	return f.conclude(cmd, saved.Target, verify.Facts(f.check, saved.Tests, stale), func(result *finding.Result) {
		result.Tests, result.Digests = saved.Tests, saved.Digests
		if len(unchecked) > 0 {
			result.Notes = append(result.Notes, "Not compared: "+strings.Join(unchecked, ", ")+".")
		}
	})
}
