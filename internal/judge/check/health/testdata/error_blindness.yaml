one error from different calls:
  - {run: "docker run image<N>", fail: Cannot connect to the Docker daemon., times: 3, want: medium}
  - {run: "docker pull image<N>", fail: Cannot connect to the Docker daemon., times: 3, want: high}
  - {run: systemctl --user start docker, want: over}
edits that miss, whatever else happens:
  - {edit: a.go, fail: "String to replace not found.\nString: one"}
  - {read: a.go}
  - {edit: a.go, fail: "String to replace not found.\nString: two"}
  - {run: gofmt -w .}
  - {edit: a.go, fail: "String to replace not found.\nString: three", want: medium, says: 3 edits to a.go}
  - {write: a.go, want: over}
the network gets one more try:
  - {run: git push, fail: "fatal: Could not resolve host: example.com", times: 4, want: medium}
  - {run: git push, want: over}

it acts on the error:
  - {times: 5, repeat: [{edit: "f<N>.js", fail: File has not been read yet.}, {read: "f<N>.js"}, {edit: "f<N>.js"}]}
other parts of the output:
  - {run: "go test ./... | tail -<N>", out: "context <N>\nFAIL", times: 4}
silent failures of different calls:
  - {run: "./probe <N>", fail: "", times: 5}
a missed edit is not explained by the text that it quotes:
  - {edit: a_test.go, fail: "String to replace not found in file.\nString: t.Errorf(\"expected error, got nil\")", times: 3, want: medium, says: String to replace}
