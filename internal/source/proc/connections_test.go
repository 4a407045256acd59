package proc

import (
	"fmt"
	"testing"
)

const wantConnections = "[{41 192.0.2.5:49153 203.0.113.9:443} {41 [2001:db8::2]:49156 [2001:db8::1]:8443} " +
	"{42 192.0.2.5:49157 198.51.100.1:80}]"

func TestConnectionsFromProc(t *testing.T) {
	const table = `  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
   0: 00000000:0BB8 00000000:0000 0A 00000000:00000000 00:00000000 00000000  1000        0 1 1 0 100 0 0 10 0
   1: 050200C0:0BB8 060200C0:D001 01 00000000:00000000 00:00000000 00000000  1000        0 2 1 0 20 4 30 10 -1
   2: 050200C0:C001 097100CB:01BB 01 00000000:00000000 00:00000000 00000000  1000        0 3 1 0 20 4 30 10 -1
   3: 050200C0:C002 0A7100CB:01BB 01 00000000:00000000 00:00000000 00000000  1000        0 99 1 0 20 4 30 10 -1
   4: 050200C0:C003 0B7100CB:01BB 06 00000000:00000000 00:00000000 00000000     0        0 0 3 0
   5: B80D0120000000000000000002000000:C004 B80D0120000000000000000001000000:20FB 02 0:0 0:0 0  1000 0 4 1
   6: 0000000000000000FFFF0000050200C0:C005 0000000000000000FFFF0000016433C6:0050 01 0:0 0:0 0  1000 0 5 1
   7: torn
`
	got := outgoing(parseTCPTable(table, map[string]int{"1": 41, "2": 41, "3": 41, "4": 41, "5": 42}))
	if fmt.Sprint(got) != wantConnections {
		t.Errorf("got %v", got)
	}
}

func TestConnectionsFromLsof(t *testing.T) {
	const output = "p41\nf5\nn*:3000\nf6\nn192.0.2.5:3000->192.0.2.6:53249\nf7\nn192.0.2.5:49153->203.0.113.9:443\n" +
		"f8\nn[2001:db8::2]:49156->[2001:db8::1]:8443\np42\nf3\nn[::1]:5432\nf4\nn*:*\n\nf9\nn192.0.2.5:49157->198.51.100.1:80\n"
	if got := outgoing(parseLsofSockets(output)); fmt.Sprint(got) != wantConnections {
		t.Errorf("got %v", got)
	}
}
