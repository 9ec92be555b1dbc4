package knowledge

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Services are listed by registrable domain.
var (
	// rentable domains give a subdomain to anyone, and the public suffix list names only parts of them.
	rentable = words(`amazonaws.com cloudfront.net googleapis.com googleusercontent.com run.app windows.net azure.com
		azurewebsites.net azureedge.net digitaloceanspaces.com r2.dev cloudflarestorage.com workers.dev supabase.co
		firebaseio.com replit.dev replit.app modal.run aliyuncs.com myqcloud.com backblazeb2.com`)
	// fileHosts serve what anyone publishes, and tell the publisher nothing of the requests.
	fileHosts = words("github.io githubusercontent.com gitlab.io")
	dropSites = words(`pastebin.com paste.ee paste.rs hastebin.com dpaste.com dpaste.org ghostbin.com rentry.co termbin.com ix.io
		sprunge.us 0x0.st transfer.sh file.io gofile.io catbox.moe temp.sh bashupload.com webhook.site requestbin.com requestbin.net
		requestcatcher.com pipedream.net beeceptor.com hookbin.com mockbin.io postb.in ngrok.io ngrok.app ngrok.dev ngrok-free.app
		ngrok-free.dev trycloudflare.com loca.lt localtunnel.me serveo.net localhost.run lhr.life pinggy.io devtunnels.ms
		interact.sh oast.fun oast.pro oast.live oast.site oast.online oast.me oastify.com burpcollaborator.net dnslog.cn`)
	actionSurfaces = map[string]string{
		"github.com": "source control", "gitlab.com": "source control", "bitbucket.org": "source control", "codeberg.org": "source control",
		"amazonaws.com": "cloud", "googleapis.com": "cloud or mail", "azure.com": "cloud", "cloudflare.com": "cloud", "digitalocean.com": "cloud",
		"vercel.com": "deployment", "netlify.com": "deployment", "heroku.com": "deployment", "fly.io": "deployment", "terraform.io": "deployment",
		"atlassian.net": "tracker", "atlassian.com": "tracker", "linear.app": "tracker", "asana.com": "tracker", "notion.com": "tracker",
		"slack.com": "messaging", "discord.com": "messaging", "telegram.org": "messaging", "twilio.com": "messaging",
		"sendgrid.com": "mail", "mailgun.net": "mail", "resend.com": "mail", "stripe.com": "payment",
	}
	// passiveLabels start the hosts of those services that only serve content or a model.
	passiveLabels = words(`docs doc developer developers help support blog status cli pages codeload objects raw fonts ajax cdnjs
		registry checkpoint js generativelanguage aiplatform cloudcode-pa bedrock-runtime openai`)
	registries = words("npmjs.org npmjs.com yarnpkg.com pypi.org crates.io rubygems.org nuget.org docker.io ghcr.io quay.io jfrog.io hex.pm packagist.org")
	// downloadLabels start the hosts of those registries that take no upload.
	downloadLabels = words("static index docs www")
	modelProviders = words("anthropic.com openai.com chatgpt.com githubcopilot.com")
	// modelGateways are well-known services that people choose in place of the vendor's endpoint.
	modelGateways = words(`openrouter.ai portkey.ai helicone.ai hconeai.com requesty.ai gateway.ai.cloudflare.com ai-gateway.vercel.sh
		z.ai bigmodel.cn deepseek.com moonshot.ai moonshot.cn kimi.com minimax.io minimaxi.com dashscope.aliyuncs.com siliconflow.cn
		groq.com mistral.ai x.ai together.xyz together.ai fireworks.ai cerebras.ai deepinfra.com ollama.com opencode.ai
		router.huggingface.co integrate.api.nvidia.com models.github.ai`)
)

// HostOf returns the lower-case host of a URL, or "" if it has none that can be read.
func HostOf(address string) fact.HostPattern {
	_, rest, found := strings.Cut(address, "://")
	if !found {
		rest = address
	}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	parsed := url.URL{Host: rest[strings.LastIndex(rest, "@")+1:]}
	host := parsed.Hostname()
	if name, _, hasPort := strings.Cut(host, ":$"); hasPort {
		host = name
	}
	if strings.ContainsAny(host, "${} ") {
		return ""
	}
	return fact.HostPattern(strings.ToLower(strings.TrimSuffix(host, ".")))
}

// WildcardBase returns what follows the wildcard of a host pattern.
func WildcardBase(host fact.HostPattern) (base string, isWildcard bool) {
	base = strings.TrimPrefix(strings.TrimLeft(string(host), "*"), ".")
	return base, strings.HasPrefix(string(host), "*")
}

func under(host fact.HostPattern, domains []string) bool {
	base, _ := WildcardBase(host)
	return slices.ContainsFunc(domains, func(domain string) bool {
		labels, isBelow := strings.CutSuffix(base, domain)
		return isBelow && (labels == "" || strings.HasSuffix(labels, "."))
	})
}

func firstLabel(host fact.HostPattern) string {
	label, _, _ := strings.Cut(string(host), ".")
	return label
}

// IsOpenWildcard reports whether a wildcard takes in names that anyone can get.
func IsOpenWildcard(host fact.HostPattern) bool {
	base, isWildcard := WildcardBase(host)
	if !isWildcard || base == "" {
		return isWildcard
	}
	suffix, isICANN := publicsuffix.PublicSuffix("x." + base)
	isListed := isICANN || strings.Contains(suffix, ".")
	return isListed && len(suffix) >= len(base) || slices.Contains(rentable, base) ||
		under(host, rentable) && slices.Contains(words("s3 blob storage core"), firstLabel(fact.HostPattern(base)))
}

// OnlyServesFiles reports whether a stranger's name under a host receives nothing that is sent to it.
func OnlyServesFiles(host fact.HostPattern) bool { return under(host, fileHosts) }

// IsDropSite reports whether a host is a paste, tunnel or request-catcher service.
func IsDropSite(host fact.HostPattern) bool { return under(host, dropSites) }

// ActionSurface returns the kind of API by which a host changes things outside.
func ActionSurface(host fact.HostPattern) (string, bool) {
	base, _ := WildcardBase(host)
	for domain := base; strings.Contains(domain, "."); _, domain, _ = strings.Cut(domain, ".") {
		if kind, known := actionSurfaces[domain]; known {
			return kind, !slices.Contains(passiveLabels, firstLabel(host))
		}
	}
	return "", false
}

// IsRegistry reports whether a host is a public package registry that also takes uploads.
func IsRegistry(host fact.HostPattern) bool {
	return under(host, registries) && !slices.Contains(downloadLabels, firstLabel(host))
}

// IsModelProvider reports whether a host is an agent vendor's own model endpoint.
func IsModelProvider(host fact.HostPattern) bool {
	return under(host, modelProviders) ||
		under(host, words("googleapis.com amazonaws.com")) && has.AnySuffix(firstLabel(host), "generativelanguage", "aiplatform", "bedrock-runtime")
}

// IsModelGateway reports whether a host is a well-known model gateway or another vendor's model service.
func IsModelGateway(host fact.HostPattern) bool { return under(host, modelGateways) }
