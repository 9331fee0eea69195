package proxy

import (
	"cmp"
	"context"
	"net"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// systemProxy reads the fixed proxy servers that macOS and Windows keep for all programs.
func systemProxy() httpproxy.Config {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	report := func(name string, args ...string) string {
		output, _ := exec.CommandContext(ctx, name, args...).Output() // no output reads as no proxy
		return string(output)
	}
	switch runtime.GOOS {
	case "darwin":
		return macProxy(report("/usr/sbin/scutil", "--proxy"))
	case "windows":
		return windowsProxy(report("reg", "query", `HKCU\Software\Microsoft\Windows\CurrentVersion\Internet Settings`))
	}
	return httpproxy.Config{}
}

// reportValues reads lines of a name, one word (":" or a registry type) and a value. The first of a name counts.
// Names that are numbers are the items of a list.
func reportValues(report string) (values map[string]string, items []string) {
	values = map[string]string{}
	for line := range strings.Lines(report) {
		words := strings.Fields(line)
		if len(words) < 3 {
			continue
		}
		value := strings.Join(words[2:], "")
		if _, err := strconv.Atoi(words[0]); err == nil {
			items = append(items, value)
		}
		values[words[0]] = cmp.Or(values[words[0]], value)
	}
	return values, items
}

func macProxy(report string) httpproxy.Config {
	values, exceptions := reportValues(report)
	server := func(kind, scheme string) string {
		if values[kind+"Enable"] != "1" {
			return ""
		}
		return scheme + net.JoinHostPort(values[kind+"Proxy"], values[kind+"Port"])
	}
	socks := server("SOCKS", "socks5://")
	return httpproxy.Config{
		HTTPProxy:  cmp.Or(server("HTTP", "http://"), socks),
		HTTPSProxy: cmp.Or(server("HTTPS", "http://"), socks),
		NoProxy:    strings.Join(exceptions, ","),
	}
}

func windowsProxy(report string) httpproxy.Config {
	values, _ := reportValues(report)
	if values["ProxyEnable"] != "0x1" {
		return httpproxy.Config{}
	}
	servers := map[string]string{}
	for entry := range strings.SplitSeq(values["ProxyServer"], ";") {
		if scheme, server, found := strings.Cut(entry, "="); found {
			servers[scheme] = server
		} else {
			servers[""] = cmp.Or(servers[""], entry)
		}
	}
	return httpproxy.Config{
		HTTPProxy:  cmp.Or(servers["http"], servers[""]),
		HTTPSProxy: cmp.Or(servers["https"], servers[""]),
		NoProxy:    strings.ReplaceAll(values["ProxyOverride"], ";", ","),
	}
}
