package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// repository serves the parts of an image from a registry. It asks for blobs by
// digest alone, so that the `urls` of a manifest cannot lead it to another host.
type repository struct {
	ctx    context.Context
	name   name.Repository
	puller *remote.Puller
	// manifests are those fetched so far, and sizes those of the blobs that they list.
	manifests map[string][]byte
	sizes     map[string]int64
}

func (r reader) fromRegistry(ctx context.Context) (*Image, error) {
	reference, err := name.ParseReference(r.Target)
	if err != nil {
		return nil, errors.New("it is neither a file nor an image reference")
	}
	if r.Tag != "" {
		return nil, errors.New("--tag is for archives and layouts; put the tag in the reference")
	}
	puller, err := remote.NewPuller(
		remote.WithAuthFromKeychain(authn.DefaultKeychain), remote.WithUserAgent("bulkhead"), remote.WithTransport(courteous{patientTransport()}),
		remote.WithRetryStatusCodes(http.StatusRequestTimeout, http.StatusInternalServerError, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout),
		remote.WithRetryBackoff(remote.Backoff{Duration: 200 * time.Millisecond, Factor: 3, Steps: 3}),
	)
	if err != nil {
		return nil, err
	}
	parts := &repository{ctx: ctx, name: reference.Context(), puller: puller, manifests: map[string][]byte{}, sizes: map[string]int64{}}
	top, err := puller.Get(ctx, reference)
	if err != nil {
		return nil, parts.explain(err)
	}
	parts.manifests[blob(top.Descriptor).name] = top.Manifest
	chosen, err := r.planIndex(manifests{parts}, []v1.Descriptor{top.Descriptor})
	if err != nil {
		return nil, err
	}
	for _, each := range chosen.layers {
		parts.sizes[each.name] = each.size
	}
	chosen.name = r.Target
	return r.load(parts, chosen)
}

func (r *repository) digest(part string) name.Digest {
	return r.name.Digest(path.Base(path.Dir(part)) + ":" + path.Base(part))
}

func (r *repository) open(part string) (io.ReadCloser, int64, error) {
	stored, err := r.puller.Layer(r.ctx, r.digest(part))
	if err != nil {
		return nil, 0, r.explain(err)
	}
	content, err := stored.Compressed()
	if err != nil {
		return nil, 0, r.explain(err)
	}
	return content, r.sizes[part], nil
}

func (*repository) resolve(part string) string { return part }

// manifests is the other half of a repository: registries serve them apart from blobs.
type manifests struct{ *repository }

func (m manifests) open(part string) (io.ReadCloser, int64, error) {
	content, isKnown := m.manifests[part]
	if !isKnown {
		fetched, err := m.puller.Get(m.ctx, m.digest(part))
		if err != nil {
			return nil, 0, m.explain(err)
		}
		content = fetched.Manifest
	}
	return io.NopCloser(bytes.NewReader(content)), int64(len(content)), nil
}

// explain puts a failure in one line, without the page that a server may have sent with it.
func (r *repository) explain(err error) error {
	host := r.name.RegistryStr()
	if refusal, answered := errors.AsType[*transport.Error](err); answered {
		switch status := refusal.StatusCode; status {
		case http.StatusUnauthorized, http.StatusForbidden:
			return fmt.Errorf("%s refused the login, or has no such repository (HTTP %d); try `docker login %[1]s`", host, status)
		case http.StatusTooManyRequests:
			return fmt.Errorf("%s limits the rate of requests (HTTP %d); try again later, or log in", host, status)
		case http.StatusNotFound:
			return fmt.Errorf("%s does not have it (HTTP %d)", host, status)
		default:
			return fmt.Errorf("%s answered HTTP %d", host, status)
		}
	}
	if failure, unreachable := errors.AsType[*net.OpError](err); unreachable {
		return fmt.Errorf("cannot reach %s: %w", host, failure.Err)
	}
	first, _, _ := strings.Cut(err.Error(), "\n")
	return errors.New(first)
}

// patience is how long a registry may stay silent.
const patience = time.Minute

// patientTransport sets no limit on a whole download, only on each wait in it.
func patientTransport() *http.Transport {
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			connection, err := (&net.Dialer{Timeout: patience / 4}).DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return impatient{connection}, nil
		},
	}
}

type impatient struct{ net.Conn }

func (c impatient) Read(into []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(patience)); err != nil {
		return 0, err
	}
	return c.Conn.Read(into)
}
