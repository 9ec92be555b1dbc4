package kubernetes

import (
	"cmp"
	"path"
	"strings"
	"time"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// readMounts states the volumes that this container mounts. The pod's others are out of its reach.
func (m member) readMounts(volumes map[string]*doc.Node) {
	for _, entry := range m.node.Get("volumeMounts").Items() {
		volume := volumes[entry.Get("name").Text()]
		mount := container.MountSpec{Target: setting(entry.Get("mountPath")), ReadOnly: entry.Get("readOnly").True()}
		origin := entry.Origin()
		if host := volume.Get("hostPath"); host.Present() {
			mount.Kind = container.Bind
			mount.Source = path.Join(setting(host.Get("path")), setting(cmp.Or(entry.Get("subPath"), entry.Get("subPathExpr"))))
			origin = host.Origin().WithFix(remedy.ReplaceHostPath)
			origin.Via = []fact.Related{{Position: entry.Position(), Label: "mounted here"}}
		} else if claim := volume.Get("persistentVolumeClaim"); claim.Present() {
			mount.Kind, mount.Source = container.NamedVolume, claim.Get("claimName").Text()
			mount.ReadOnly = mount.ReadOnly || claim.Get("readOnly").True()
		}
		m.Mount(mount, origin)
		m.readShare(volume.Get("nfs"), mount)
		m.readSecretFiles(volume.Get("secret", "secretName"), mount.Target)
		for _, source := range sourcesOf(volume) {
			m.readSecretFiles(source.Get("secret", "name"), mount.Target)
			m.readProjectedToken(source.Get("serviceAccountToken"))
		}
	}
}

// readShare states an NFS export that can be written to. Unlike a claim, it holds files that others use.
func (m member) readShare(share *doc.Node, mount container.MountSpec) {
	if export := share.Get("path"); export.Text() != "" && !mount.ReadOnly && !share.Get("readOnly").True() {
		origin := export.Origin().WithFix(remedy.SetInContainer.With("readOnly: true", "volumeMounts"))
		m.Subject.Add(&fact.PathRule{Origin: origin, Effect: fact.Allow, Access: fact.Write, Path: fact.Path("nfs:" + setting(export))})
	}
}

func sourcesOf(volume *doc.Node) []*doc.Node { return volume.Get("projected", "sources").Items() }

// readSecretFiles states a mounted Secret. Many hold only certificates, so its name or place must show a credential.
func (m member) readSecretFiles(name *doc.Node, target string) {
	if !name.Present() {
		return
	}
	variable := &fact.Variable{Origin: name.Origin().WithFix(remedy.KeepSecretOutOfPod), Name: name.Text(), Supply: fact.FromFile}
	if _, isStore := knowledge.CredentialStoreAt(fact.Path(target)); isStore {
		variable.Supply = fact.FromStore
	}
	m.Subject.Add(variable)
}

// readProjectedToken tells a token for the cluster's API from one that only another audience accepts.
func (m member) readProjectedToken(token *doc.Node) {
	if token == nil {
		return
	}
	audience := token.Get("audience").Text()
	if audience == "" || audience == "api" || strings.Contains(audience, "kubernetes") {
		m.Guard(fact.NoClusterToken, false, token.Origin().WithFix(remedy.GiveTokenAudience))
		return
	}
	seconds, _ := token.Get("expirationSeconds").Int()
	m.Subject.Add(&fact.Credential{
		Origin: token.Origin(), Name: m.pod.serviceAccount(), Store: fact.InPlatform, Delivery: fact.AsFile, Resources: []string{audience},
		Lifetime: fact.Lifetime{Ends: fact.AfterDuration, Duration: cmp.Or(time.Duration(seconds)*time.Second, time.Hour)},
	})
}
