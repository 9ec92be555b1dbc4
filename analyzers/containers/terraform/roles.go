package terraform

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/terraform/plan"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// An identity is the role or account whose credentials a workload's metadata service hands out.
type identity struct {
	subject *fact.Subject
	name    string
	given   *plan.Value
}

func newIdentity(subject *fact.Subject, name string, given *plan.Value) identity {
	subject.Add(&fact.Loophole{Origin: given.Origin().WithFix(remedy.HideMetadataService), Setting: "metadata service", Opens: hole.CloudRoleInReach})
	return identity{subject: subject, name: name, given: given}
}

// grant states actions, as "SERVICE.VERB", on resources.
func (i identity) grant(by *plan.Value, resource string, actions ...string) *fact.Credential {
	origin := by.Origin().WithFix(remedy.NarrowCloudRole)
	origin.Via = []fact.Related{{Position: i.given.Position(), Label: "given to the guest here"}}
	granted := &fact.Credential{Origin: origin, Name: i.name, Store: fact.InPlatform, Resources: []string{resource}, Actions: actions}
	i.subject.Add(granted)
	return granted
}

func (i identity) unread(by *plan.Value) {
	i.subject.Add(&fact.Problem{Origin: by.Origin(), Kind: fact.Unknown, Reason: flaw.UndefinedRole.With(cmp.Or(by.Text(), by.Key))})
}

func (m machine) readInstanceProfile() {
	given := m.resource.Get("iam_instance_profile")
	if given.IsEmpty() || m.resource.Get("metadata_options", "http_endpoint").Text() == "disabled" {
		return
	}
	var role *plan.Value
	for _, profile := range m.named(given, "aws_iam_instance_profile") {
		role = profile.Get("role")
	}
	m.readRole(m.Subject, cmp.Or(role, given), given)
}

func (s *stack) readRole(subject *fact.Subject, name, given *plan.Value) {
	roles := s.named(name, "aws_iam_role")
	if len(roles) == 0 {
		newIdentity(subject, name.Text(), given).unread(given)
		return
	}
	i := newIdentity(subject, roles[0].Name, given)
	attached := []*plan.Value{roles[0].Get("managed_policy_arns")}
	for _, each := range slices.Concat(s.naming(roles, "role", "aws_iam_role_policy_attachment"), s.naming(roles, "roles", "aws_iam_policy_attachment")) {
		attached = append(attached, each.Get("policy_arn"))
	}
	for _, list := range attached {
		for _, policy := range list.Items() {
			s.readAttached(i, policy)
		}
	}
	for _, inline := range roles[0].Get("inline_policy").Items() {
		s.readPolicy(i, inline.Get("policy"))
	}
	for _, inline := range s.naming(roles, "role", "aws_iam_role_policy") {
		s.readPolicy(i, inline.Get("policy"))
	}
}

// readAttached judges a policy that AWS manages by its name.
func (s *stack) readAttached(i identity, arn *plan.Value) {
	own := s.named(arn, "aws_iam_policy")
	for _, policy := range own {
		s.readPolicy(i, policy.Get("policy"))
	}
	name := path.Base(arn.Text())
	for _, found := range s.named(arn, "data.aws_iam_policy") {
		name = path.Base(cmp.Or(found.Get("name"), found.Get("arn")).Text())
	}
	service, _, isFull := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(name, "Amazon"), "AWS"), "FullAccess")
	switch {
	case len(own) > 0:
	case name == "AdministratorAccess":
		i.grant(arn, "account", "*.*")
	case name == "PowerUserAccess":
		i.grant(arn, "account", "*.write")
	case name == "SecretsManagerReadWrite":
		i.grant(arn, "account", "secrets.*")
	case has.Any(name, "ReadOnly", "ViewOnly", "SSMManagedInstanceCore", "CloudWatch", "Bedrock", "TaskExecutionRolePolicy"):
		i.grant(arn, "account", strings.ToLower(name)+".read")
	case isFull:
		i.grant(arn, "account", strings.ToLower(strings.TrimSuffix(service, "_"))+".*")
	default:
		i.unread(arn)
	}
}

func (s *stack) readPolicy(i identity, policy *plan.Value) {
	if policy == nil {
		return
	}
	documents := s.named(policy, "data.aws_iam_policy_document")
	for _, document := range documents {
		for _, each := range document.Get("statement").Items() {
			i.readStatement(each.Get("effect"), cmp.Or(each.Get("actions"), each.Get("not_actions")), each.Get("resources"), each.Get("condition"))
		}
	}
	statements := s.Parse(policy).Get("Statement").Items()
	for _, each := range statements {
		i.readStatement(each.Get("Effect"), cmp.Or(each.Get("Action"), each.Get("NotAction")), each.Get("Resource"), each.Get("Condition"))
	}
	if len(documents)+len(statements) == 0 {
		i.unread(policy)
	}
}

// routineServices are those that a machine needs to log, to be managed and to reach its model. Many take no resource but "*".
const routineServices = " logs cloudwatch xray ssmmessages ec2messages bedrock bedrock-mantle aws-marketplace "

// actionOf spells an action. Only on every resource is a wildcard, or the reading of secrets, broad.
func actionOf(written string, isEverywhere bool) string {
	service, verb, _ := strings.Cut(strings.ToLower(written), ":")
	switch {
	case service == "*" && isEverywhere:
		return "*.*"
	case isEverywhere && (service == "secretsmanager" && has.AnyPrefix(verb, "getsecretvalue", "get*") || service == "ssm" && has.AnyPrefix(verb, "getparameter")):
		return "secrets.read"
	case has.AnyPrefix(verb, "get", "list", "describe", "batchget", "batchcheck", "view", "lookup", "search", "updateinstanceinformation"), strings.Contains(routineServices, " "+service+" "):
		return "cloud.read"
	case isEverywhere && verb == "*":
		return service + ".*"
	case isEverywhere:
		return service + "." + strings.ReplaceAll(verb, "*", "")
	}
	return "cloud.write"
}

func (i identity) readStatement(effect, actions, resources, condition *plan.Value) {
	if effect.Text() == "Deny" || actions == nil {
		return
	}
	if slices.ContainsFunc(actions.Items(), (*plan.Value).IsUnknown) {
		i.unread(actions)
	}
	isEverywhere := condition.IsEmpty() && (resources == nil || slices.Contains(resources.Texts(), "*") || slices.Contains(resources.Texts(), "arn:aws:s3:::*"))
	written := actions.Texts()
	if strings.HasPrefix(strings.ToLower(actions.Key), "not") {
		written = []string{"*"}
	}
	var spelt []string
	for _, action := range written {
		spelt = append(spelt, actionOf(action, isEverywhere))
	}
	slices.Sort(spelt)
	if spelt = slices.Compact(spelt); len(spelt) > 0 {
		i.grant(actions, "account", spelt...)
	}
}

// readGoogleAccount reads a service account. Without an address it is the project's default one.
func (s *stack) readGoogleAccount(subject *fact.Subject, email, given *plan.Value) {
	scopes := given.Get("scopes")
	if given.IsEmpty() || scopes != nil && scopes.IsEmpty() {
		return
	}
	accounts := s.named(email, "google_service_account")
	i := newIdentity(subject, cmp.Or(email.Text(), "default"), given)
	// Narrower scopes hold a machine's token below its account's roles.
	isScoped := scopes != nil && !slices.ContainsFunc(scopes.Texts(), func(scope string) bool { return has.AnySuffix(scope, "cloud-platform", "}") })
	switch {
	case isScoped:
		return
	case email.IsEmpty() || len(s.named(email, "data.google_compute_default_service_account")) > 0:
		if scopes != nil {
			i.grant(scopes, "project", "*.write").Condition = "the default service account keeps the Editor role"
		}
		return
	case len(accounts) == 0:
		i.unread(email)
		return
	}
	i.name = accounts[0].Name
	for _, argument := range []string{"member", "members"} {
		for _, each := range s.naming(accounts, argument, "google_project_iam_member", "google_project_iam_binding", "google_folder_iam_member", "google_organization_iam_member") {
			if role := each.Get("role"); role.IsUnknown() {
				i.unread(role)
			} else if role != nil {
				i.grant(role, "project", googleAction(strings.TrimPrefix(role.Text(), "roles/"), each.Get("condition") != nil))
			}
		}
	}
}

func googleAction(role string, isConditional bool) string {
	service, name, _ := strings.Cut(role, ".")
	switch {
	case has.AnySuffix(strings.ToLower(role), "viewer", "reader", "logwriter", "metricwriter", "aiplatform.user"):
		return "cloud.read"
	case isConditional:
	case role == "owner":
		return "*.*"
	case role == "editor":
		return "*.write"
	case name == "secretAccessor":
		return "secrets.read"
	case strings.Contains(strings.ToLower(name), "admin"), name == "serviceAccountTokenCreator":
		return service + ".admin"
	}
	return "cloud.write"
}

func (m machine) readManagedIdentity() {
	given := m.resource.Get("identity")
	if given.IsEmpty() {
		return
	}
	i := newIdentity(m.Subject, m.resource.Name, given)
	for _, assignment := range m.naming(append(m.named(given, "azurerm_user_assigned_identity"), m.resource), "principal_id", "azurerm_role_assignment") {
		role, scope := cmp.Or(assignment.Get("role_definition_name"), assignment.Get("role_definition_id")), assignment.Get("scope").Text()
		isWide := has.Any(scope, "subscription", "resource_group", "management_group") && !strings.Contains(scope, "/providers/")
		switch name := role.Text(); {
		case role == nil:
		case role.IsUnknown():
			i.unread(role)
		case isWide && (name == "Owner" || strings.HasSuffix(name, "Administrator")):
			i.grant(role, "subscription", "*.*")
		case isWide && name == "Contributor":
			i.grant(role, "subscription", "*.write")
		case has.AnySuffix(name, "Reader", "User"):
			i.grant(role, "resource", "cloud.read")
		default:
			i.grant(role, "resource", "cloud.write")
		}
	}
}
