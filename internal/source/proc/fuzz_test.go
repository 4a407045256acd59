package proc

import "testing"

func FuzzSystemOutput(f *testing.F) {
	f.Add("\x02\x00\x00\x00/bin/node\x00\x00\x00\x00\x00\x00\x00node\x00/opt/claude\x00HOME=/u\x00")
	f.Add("p12\nfcwd\nn/Users/dev\nf7\nn10.0.0.2:5000->10.0.0.9:443\nTST=ESTABLISHED\n")
	f.Add("sl local rem st\n 0: 0100007F:1F90 0900000A:01BB 01 00000000:00000000 00:00000000 00000000 501 0 77\n")
	f.Fuzz(func(t *testing.T, output string) {
		table, err := XNU{Sysctl: func(name string, _ ...int) ([]byte, error) {
			if name == "kern.procargs2" {
				return []byte(output), nil
			}
			return append([]byte(output), make([]byte, kinfoSize-len(output)%kinfoSize)...), nil
		}}.Read()
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range table.All() {
			p.Runs()
			if lineage := table.Lineage(p.PID); len(lineage) == 0 || lineage[0].PID != p.PID {
				t.Fatalf("the lineage of %d is %v", p.PID, lineage)
			}
		}
		parseLsof(output)
		outgoing(append(parseLsofSockets(output), parseTCPTable(output, map[string]int{"77": 12})...))
	})
}
