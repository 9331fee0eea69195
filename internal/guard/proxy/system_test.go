package proxy

import (
	"testing"

	"golang.org/x/net/http/httpproxy"
)

func TestSystemSettings(t *testing.T) {
	for got, want := range map[httpproxy.Config]httpproxy.Config{
		macProxy(`<dictionary> {
  ExceptionsList : <array> {
    0 : *.local
  }
  HTTPEnable : 0
  HTTPSEnable : 1
  HTTPSPort : 8080
  HTTPSProxy : proxy.corp
}`): {HTTPSProxy: "http://proxy.corp:8080", NoProxy: "*.local"},
		windowsProxy("    ProxyEnable    REG_DWORD    0x1\r\n    ProxyServer    REG_SZ    p:1\r\n    ProxyOverride    REG_SZ    *.corp; wiki\r\n"): {
			HTTPProxy: "p:1", HTTPSProxy: "p:1", NoProxy: "*.corp,wiki",
		},
		windowsProxy("ProxyEnable REG_DWORD 0x1\nProxyServer REG_SZ http=a:1;https=b:2"): {HTTPProxy: "a:1", HTTPSProxy: "b:2"},
		windowsProxy("ProxyEnable REG_DWORD 0x0\nProxyServer REG_SZ p:1"):                {},
	} {
		if got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
