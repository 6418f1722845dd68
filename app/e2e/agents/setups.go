//go:build agents

package agents

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strconv"
	"sync/atomic"

	"github.com/paneward/paneward/app/e2e/script"
)

// All lists the agents that can be installed.
var All = []Agent{Claude, Codex, Gemini, Copilot, Opencode, Qwen, Grok, Kilo, Pi, Kimi, Cline}

// The real agents.
var (
	Claude = Agent{Name: "claude", quit: "/exit", ready: `shift\+tab|\? for shortcuts|mode on`, setUp: func(m *Machine) {
		const key = "00000000000000000000"
		m.Setenv("ANTHROPIC_BASE_URL", m.url)
		m.Setenv("ANTHROPIC_API_KEY", "dummy-"+key)
		m.Setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
		m.Setenv("DISABLE_AUTOUPDATER", "1")
		m.WriteFile(".claude.json", fmt.Sprintf(`{"hasCompletedOnboarding":true,"customApiKeyResponses":{"approved":[%q],"rejected":[]},"projects":{%s}}`,
			key, m.eachTrusted(`%s:{"hasTrustDialogAccepted":true}`, ",")))
	}}

	Codex = Agent{Name: "codex", quit: "/exit", ready: `mock-model default`, setUp: func(m *Machine) {
		m.Setenv("MOCK_API_KEY", "dummy")
		m.WriteFile(".codex/config.toml", `model = "mock-model"
model_provider = "mock"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.mock]
name = "mock"
base_url = "`+m.url+`/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
`+m.eachTrusted("\n[projects.%s]\ntrust_level = \"trusted\"\n", ""))
	}}

	Gemini = Agent{Name: "gemini", quit: "/quit", ready: `Type your message`, setUp: func(m *Machine) {
		m.Setenv("GEMINI_API_KEY", "dummy")
		m.Setenv("GOOGLE_GEMINI_BASE_URL", m.url)
		m.WriteFile(".gemini/settings.json", `{"security":{"auth":{"selectedType":"gemini-api-key"}},
"general":{"enableAutoUpdate":false,"enableAutoUpdateNotification":false},
"privacy":{"usageStatisticsEnabled":false},"model":{"name":"gemini-2.5-flash"}}`)
		m.WriteFile(".gemini/trustedFolders.json", "{"+m.eachTrusted(`%s:"TRUST_FOLDER"`, ",")+"}")
	}}

	Copilot = Agent{Name: "copilot", quit: "/exit", ready: `/ commands`, setUp: func(m *Machine) {
		m.Setenv("COPILOT_OFFLINE", "true")
		m.Setenv("COPILOT_AUTO_UPDATE", "false")
		m.Setenv("COPILOT_PROVIDER_BASE_URL", m.url+"/v1")
		m.Setenv("COPILOT_MODEL", "gpt-4.1")
		m.WriteFile(".copilot/config.json", `{"appTipShown":true,"trustedFolders":[`+m.eachTrusted("%s", ",")+"]}")
	}}

	Opencode = Agent{Name: "opencode", quit: "/exit", ready: `ctrl\+p commands`, setUp: func(m *Machine) {
		m.Setenv("OPENCODE_DISABLE_AUTOUPDATE", "1")
		m.Setenv("OPENCODE_DISABLE_MODELS_FETCH", "1")
		// Given a plugin, it first tries to install a package, and would retry for minutes.
		m.Setenv("npm_config_offline", "true")
		m.Setenv("npm_config_fetch_retries", "0")
		m.WriteFile(".config/opencode/opencode.json", `{"model":"mock/m","share":"disabled","provider":{"mock":{
"npm":"@ai-sdk/openai-compatible","options":{"baseURL":"`+m.url+`/v1","apiKey":"dummy"},"models":{"m":{}}}}}`)
	}}

	Qwen = Agent{Name: "qwen", quit: "/quit", ready: `shift \+ tab to cycle`, setUp: func(m *Machine) {
		m.Setenv("MOCK_API_KEY", "dummy")
		m.WriteFile(".qwen/settings.json", `{"security":{"auth":{"selectedType":"openai"}},"model":{"name":"mock-model"},
"modelProviders":{"openai":[{"id":"mock-model","envKey":"MOCK_API_KEY","baseUrl":"`+m.url+`/v1"}]},
"general":{"enableAutoUpdate":false},"privacy":{"usageStatisticsEnabled":false},"tools":{"useRipgrep":false}}`)
	}}

	Grok = Agent{Name: "grok", quit: "/quit", ready: `─ mock.*╯`, setUp: func(m *Machine) {
		m.Setenv("MOCK_API_KEY", "dummy")
		m.WriteFile(".grok/config.toml", `cli.auto_update = false
models.default = "mock"

[model.mock]
model = "mock-model"
name = "mock"
base_url = "`+m.url+`/v1"
env_key = "MOCK_API_KEY"
`)
	}}

	Kilo = Agent{Name: "kilo", quit: "/exit", ready: `ctrl\+p commands`, setUp: func(m *Machine) {
		m.Setenv("KILO_DISABLE_AUTOUPDATE", "1")
		m.Setenv("KILO_DISABLE_MODELS_FETCH", "1")
		m.Setenv("KILO_TELEMETRY_LEVEL", "off")
		m.WriteFile(".config/kilo/kilo.json", `{"model":"mock/m","share":"disabled","snapshot":false,"provider":{"mock":{
"npm":"@ai-sdk/openai-compatible","options":{"baseURL":"`+m.url+`/v1","apiKey":"dummy"},"models":{"m":{}}}}}`)
	}}

	Pi = Agent{Name: "pi", quit: "/quit", ready: `\(mock\) mock-model`, setUp: func(m *Machine) {
		m.Setenv("PI_OFFLINE", "1")
		m.WriteFile(".pi/agent/settings.json", `{"defaultProvider":"mock","defaultModel":"mock-model"}`)
		m.WriteFile(".pi/agent/models.json", `{"providers":{"mock":{"baseUrl":"`+m.url+`/v1","api":"openai-completions","apiKey":"dummy",
"models":[{"id":"mock-model"}]}}}`)
	}}

	Kimi = Agent{Name: "kimi", quit: "/exit", ready: `context: \d`, setUp: func(m *Machine) {
		m.WriteFile(".kimi-code/config.toml", `default_model = "mock"
telemetry = false

[providers.mock]
type = "openai"
base_url = "`+m.url+`/v1"
api_key = "dummy"

[models.mock]
provider = "mock"
model = "mock-model"
max_context_size = 200000
`)
		for _, dir := range m.trusted {
			sum := sha256.Sum256([]byte(dir))
			m.WriteFile(fmt.Sprintf(".kimi-code/workspace-trust/wd_%s_%x", filepath.Base(dir), sum[:6]), `{"root":`+script.Quote(dir)+`,"trustedAt":1}`)
		}
	}}

	Cline = Agent{Name: "cline", quit: "/quit", ready: `Auto-approve all`, setUp: func(m *Machine) {
		m.Setenv("CLINE_DISABLE_CLINE_PASS_NOTICE", "1")
		m.Setenv("CLINE_NO_AUTO_UPDATE", "1")
		m.Setenv("CLINE_TELEMETRY_DISABLED", "1")
		m.PrintOnFailure(".cline/data/logs/cline.log")
		// All machines share the sandbox's loopback, and each needs a hub of its own.
		m.Setenv("CLINE_HUB_PORT", strconv.Itoa(firstHubPort+int(hubs.Add(1))))
		m.WriteFile(".cline/data/settings/providers.json", `{"version":1,"lastUsedProvider":"openai-compatible","modes":{},
"providers":{"openai-compatible":{"updatedAt":"2026-01-01T00:00:00.000Z","tokenSource":"manual",
"settings":{"provider":"openai-compatible","apiKey":"dummy","model":"mock-model","baseUrl":"`+m.url+`/v1"}}}}`)
	}}
)

const firstHubPort = 20000

var hubs atomic.Int32
