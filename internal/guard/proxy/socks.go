package proxy

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
	"strconv"
	"time"

	"github.com/pilothouse-dev/pilothouse/internal/guard/hosts"
)

// The part of SOCKS5 (RFC 1928) that Chromium speaks: no login, and CONNECT to a name.
const (
	socksVersion = 5
	socksConnect = 1
	socksIPv4    = 1
	socksName    = 3
	socksFailed  = 1
)

var errNotSOCKS = errors.New("not a SOCKS5 request to connect to a name")

func readSOCKSRequest(conn net.Conn) (hosts.Host, error) {
	err := conn.SetDeadline(time.Now().Add(connectLimit))
	read := func(count int) []byte {
		data := make([]byte, count)
		if err == nil {
			_, err = io.ReadFull(conn, data)
		}
		return data
	}
	greeting := read(2)
	if greeting[0] != socksVersion {
		return hosts.Host{}, errNotSOCKS
	}
	if read(int(greeting[1])); err == nil {
		_, err = conn.Write([]byte{socksVersion, 0})
	}
	request := read(5)
	if request[1] != socksConnect || request[3] != socksName {
		return hosts.Host{}, errNotSOCKS
	}
	name, port := string(read(int(request[4]))), binary.BigEndian.Uint16(read(2))
	if err := errors.Join(err, conn.SetDeadline(time.Time{})); err != nil {
		return hosts.Host{}, err
	}
	return hosts.FromAddress(net.JoinHostPort(name, strconv.Itoa(int(port))))
}

func writeSOCKSReply(conn net.Conn, connected bool) {
	reply := []byte{socksVersion, socksFailed, 0, socksIPv4, 0, 0, 0, 0, 0, 0}
	if connected {
		reply[1] = 0
	}
	_, _ = conn.Write(reply) // a browser that has gone shows in the next read
}
