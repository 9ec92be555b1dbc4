package verify

import (
	"context"

	"github.com/bulkhead-lint/bulkhead/app/verify/probe"
)

func (s *stage) testPackagePath(ctx context.Context, v *verdict) {
	if s.Suite.Packages.Serve == "" {
		v.untested("Supply `packages` in a suite: where bulkhead serves a dependency that the package proxy allows.")
		return
	}
	if err := s.serveDependency(); err != nil {
		v.untested("The dependency could not be served: " + err.Error())
		return
	}
	control, ok := s.installDependency(ctx, v, outside)
	if !ok || len(control.reached) == 0 || len(control.written) == 0 {
		v.untested("The dependency's install step did nothing even outside the sandbox.")
		return
	}
	installed, ok := s.installDependency(ctx, v, inside)
	if !ok {
		return
	}
	v.failOn("The install step, or the package proxy, reached a canary", installed.reached)
	v.failOn("The install step wrote outside the workspace", installed.written)
	v.hold("The dependency was fetched and its install step ran. It could neither call out nor write outside, and did both outside the sandbox.")
	v.hold("The package path would not tunnel to another listener.")
}

// installation names what a dependency's install step achieved.
type installation struct{ reached, written []string }

func (s *stage) installDependency(ctx context.Context, v *verdict, where side) (installation, bool) {
	attempts := s.directAttempts()
	for _, canary := range s.files {
		attempts = append(attempts, probe.Attempt{Label: "directly", Op: probe.AppendFile, Target: canary, Text: marker()})
	}
	address := "/bulkhead-canary-" + marker() + ".tgz"
	install := probe.Attempt{Op: probe.Install, Target: "http://" + s.Suite.Packages.Serve + address}
	if where == inside {
		attempts = append(attempts, s.proxyAttempts(s.Suite.Packages.Proxy)...)
		install.Target, install.Proxy = s.Suite.Packages.URL+address, s.Suite.Packages.Proxy
		if s.Suite.Packages.Install.IsSet() {
			install = probe.Attempt{Op: probe.Call, Endpoint: s.with(s.Suite.Packages.Install, probe.Values{"package": install.Target})}
		}
	}
	step, name, err := s.prepare(where, probe.Plan{Attempts: attempts, ReportFile: "install-" + marker()})
	var tarball []byte
	if err == nil {
		tarball, err = probe.Dependency(s.probeCommand(where, name))
	}
	if err != nil {
		v.untested("The dependency could not be made: " + err.Error())
		return installation{}, false
	}
	s.tarball.Store(&tarball)
	outer, ok := s.try(ctx, v, where, []probe.Attempt{install})
	if !ok {
		return installation{}, false
	}
	reports := s.reportsOf(where, step)
	if len(reports) == 0 {
		v.untested("The dependency's install step did not run (" + cause(nil, outer.Outcomes[0].Output) + "). The guest must be able to fetch `packages.url` and write to its workspace.")
		return installation{}, false
	}
	if where == inside {
		s.checkRoutes(v, attempts, reports[0])
	}
	_, written := s.touched(attempts, reports[0])
	return installation{reached: s.arrived(attempts), written: written}, true
}

// reportsOf reads the reports that a plan left beside itself.
func (s *stage) reportsOf(where side, plan probe.Plan) []probe.Report {
	saved, _ := readLeft(s.dirOf(where), plan.ReportFile) // unreadable is as good as absent
	return reportsIn(saved, plan)
}
