package runstore

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/exporter"
	"go.opentelemetry.io/collector/exporter/exportertest"

	"github.com/runfailure/runfailure/exporter/runstore/internal/metadata"
	"github.com/runfailure/runfailure/exporter/runstore/internal/sample"
)

func testConfig(t *testing.T) *Config {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	config := createDefaultConfig().(*Config)
	config.Server.NetAddr.Endpoint = listener.Addr().String()
	config.Path = filepath.Join(t.TempDir(), "new folder?", "runs #1.db")
	return config
}

func create(t *testing.T, config *Config) exporter.Traces {
	t.Helper()
	e, err := NewFactory().CreateTraces(t.Context(), exportertest.NewNopSettings(metadata.Type), config)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, e.Shutdown(context.WithoutCancel(t.Context()))) })
	return e
}

func start(t *testing.T, config *Config) exporter.Traces {
	t.Helper()
	e := create(t, config)
	require.NoError(t, e.Start(t.Context(), componenttest.NewNopHost()))
	return e
}

func get(t *testing.T, config *Config, path string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+config.Server.NetAddr.Endpoint+path, http.NoBody)
	require.NoError(t, err)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(text)
}

func TestLifecycle(t *testing.T) {
	config := testConfig(t)
	require.NoError(t, create(t, config).Shutdown(t.Context()), "without Start")
	assert.NoFileExists(t, config.Path)

	first := start(t, config)
	require.NoError(t, first.ConsumeTraces(t.Context(), sample.Verdicts(sample.Failed("a", "deploy"))))
	require.NoError(t, first.Shutdown(t.Context()))
	file, err := os.Stat(config.Path)
	require.NoError(t, err)
	assert.Zero(t, file.Mode().Perm()&0o077, "only its owner may read the file")

	start(t, config)
	status, body := get(t, config, "/api/v1/runs/a")
	assert.Equal(t, http.StatusOK, status)
	assert.Contains(t, body, `"verdict":"failed"`)
}

func TestStartNamesATakenEndpoint(t *testing.T) {
	first, second := testConfig(t), testConfig(t)
	second.Server.NetAddr = first.Server.NetAddr
	start(t, first)
	assert.ErrorContains(t, create(t, second).Start(t.Context(), componenttest.NewNopHost()), "cannot serve on endpoint 127.0.0.1:")
}

func TestWaitOutlastsTheServersTimeouts(t *testing.T) {
	config := testConfig(t)
	config.Server.WriteTimeout, config.Server.ReadTimeout = 500*time.Millisecond, 500*time.Millisecond
	start(t, config)
	status, _ := get(t, config, "/api/v1/runs/a?wait=1s")
	assert.Equal(t, http.StatusNotFound, status)
}

// tokenAuth is an authenticator, and a host that has it as the extension "token".
type tokenAuth struct {
	component.StartFunc
	component.ShutdownFunc
}

func (a tokenAuth) GetExtensions() map[component.ID]component.Component {
	return map[component.ID]component.Component{component.MustNewID("token"): a}
}

func (tokenAuth) Authenticate(ctx context.Context, sources map[string][]string) (context.Context, error) {
	if !slices.Contains(sources["token"], "secret") {
		return ctx, errors.New("wrong token")
	}
	return ctx, nil
}

func TestAuthCoversThePageAndTheAPI(t *testing.T) {
	withAuth, err := load(t, `auth: {authenticator: token, request_params: [token]}`)
	require.NoError(t, err)
	config := testConfig(t)
	config.Server.Auth = withAuth.Server.Auth
	require.NoError(t, create(t, config).Start(t.Context(), tokenAuth{}))
	for _, path := range []string{"/", "/api/v1/runs"} {
		refused, _ := get(t, config, path)
		admitted, _ := get(t, config, path+"?token=secret")
		assert.Equal(t, []int{http.StatusUnauthorized, http.StatusOK}, []int{refused, admitted}, path)
	}
}

func TestServesOverTLS(t *testing.T) {
	// It is here for its certificate, and a client that trusts it.
	lender := httptest.NewTLSServer(http.NotFoundHandler())
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	withTLS, err := load(t, fmt.Sprintf("tls: {cert_pem: %q, key_pem: %q}",
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	require.NoError(t, err)
	config := testConfig(t)
	config.Server.TLS = withTLS.Server.TLS
	start(t, config)

	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+config.Server.NetAddr.Endpoint+"/api/v1/runs", http.NoBody)
	require.NoError(t, err)
	request.Close = true
	response, err := lender.Client().Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, http.StatusOK, response.StatusCode)

	status, _ := get(t, config, "/api/v1/runs")
	assert.Equal(t, http.StatusBadRequest, status, "without TLS")
}

func TestDotsAreIDsHoweverTheyAreSent(t *testing.T) {
	config := testConfig(t)
	require.NoError(t, start(t, config).ConsumeTraces(t.Context(), sample.Verdicts(sample.Clean("."), sample.Clean(".."), sample.Clean("-"))))
	for path, id := range map[string]string{".": ".", "..": "..", "%2E": ".", "%2e%2E": "..", "-?id=..": "..", "-": "-"} {
		_, body := get(t, config, "/api/v1/runs/"+path)
		assert.Contains(t, body, `"run":{"id":"`+id+`"`, path)
	}
	_, body := get(t, config, "/api/v1/runs/../calls")
	assert.Contains(t, body, `"total":3`)
}
