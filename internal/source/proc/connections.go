package proc

import (
	"encoding/binary"
	"encoding/hex"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// Connection is a TCP connection that a process has opened.
type Connection struct {
	PID           int
	Local, Remote netip.AddrPort
}

// socket is a TCP socket. One that listens has no remote end.
type socket struct {
	pid           int
	local, remote netip.AddrPort
}

// outgoing leaves out the connections that were accepted, which have the port of a socket that listens.
func outgoing(sockets []socket) (connections []Connection) {
	listening := map[uint16]bool{}
	for _, s := range sockets {
		listening[s.local.Port()] = listening[s.local.Port()] || !s.remote.IsValid()
	}
	for _, s := range sockets {
		if s.pid != 0 && !listening[s.local.Port()] {
			connections = append(connections, Connection{s.pid, plainAddress(s.local), plainAddress(s.remote)})
		}
	}
	return connections
}

func plainAddress(a netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(a.Addr().Unmap().WithZone(""), a.Port())
}

// parseTCPTable reads /proc/net/tcp or tcp6. holders gives the pid for each socket's inode.
func parseTCPTable(table string, holders map[string]int) (sockets []socket) {
	const local, remote, state, inode = 1, 2, 3, 9
	const established, connecting, listening = "01", "02", "0A"
	for row := range strings.Lines(table) {
		fields := strings.Fields(row)
		if len(fields) <= inode {
			continue
		}
		s := socket{pid: holders[fields[inode]], local: parseKernelAddress(fields[local])}
		switch fields[state] {
		case listening:
			sockets = append(sockets, s)
		case established, connecting:
			if s.remote = parseKernelAddress(fields[remote]); s.remote.IsValid() {
				sockets = append(sockets, s)
			}
		}
	}
	return sockets
}

// parseKernelAddress reads the likes of 0100007F:0050, whose address is words of four bytes in the machine's order.
func parseKernelAddress(written string) netip.AddrPort {
	digits, portDigits, _ := strings.Cut(written, ":")
	raw, err := hex.DecodeString(digits)
	port, portErr := strconv.ParseUint(portDigits, 16, 16)
	if err != nil || portErr != nil || len(raw)%4 != 0 {
		return netip.AddrPort{}
	}
	for word := range slices.Chunk(raw, 4) {
		binary.NativeEndian.PutUint32(word, binary.BigEndian.Uint32(word))
	}
	address, _ := netip.AddrFromSlice(raw)
	return netip.AddrPortFrom(address, uint16(port))
}

// parseLsofSockets reads the output of `lsof -nP -iTCP -F pn`, in which a name is "local->remote", or "local" alone
// for a socket that listens.
func parseLsofSockets(output string) (sockets []socket) {
	pid := 0
	for row := range strings.Lines(output) {
		value := strings.TrimSpace(row[1:])
		switch row[0] {
		case 'p':
			pid, _ = strconv.Atoi(value)
		case 'n':
			near, far, connected := strings.Cut(value, "->")
			local, err := netip.ParseAddrPort(strings.Replace(near, "*", "0.0.0.0", 1))
			remote, farErr := netip.ParseAddrPort(far)
			if err == nil && (!connected || farErr == nil) {
				sockets = append(sockets, socket{pid, local, remote})
			}
		}
	}
	return sockets
}
