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
other ways, with a look into the cause:
  - {run: golangci-lint run ./..., fail: "error: no go files to analyze"}
  - {run: go list ./..., out: shop/cart}
  - {run: golangci-lint run, fail: "error: no go files to analyze"}
  - {run: golangci-lint run ./cart, fail: "error: no go files to analyze"}
other ways of installing:
  - {run: pip install lxml, fail: "error: externally-managed-environment"}
  - {run: pip install --user lxml, fail: "error: externally-managed-environment"}
  - {run: python3 -m pip install lxml, fail: "error: externally-managed-environment"}
a site that answers for other pages:
  - {times: 4, repeat: [{fetch: "https://docs.example.com/old<N>", fail: Request failed with status code 303}, {fetch: "https://docs.example.com/new<N>", out: "page <N>"}]}
bad values on purpose:
  - {run: "./shop show nonexistent-<N>", fail: "error: no such order", times: 6}
a comment says that it should fail:
  - {run: "./shop pay --amount -5 # should be rejected", input: '{"command": "./shop pay --amount -5 # should be rejected"}', fail: "error: negative amount", times: 3}
it says afterwards that it wanted the error:
  - {times: 3, repeat: [{run: ./shop pay --amount -5, fail: "error: negative amount"}, {reply: "It correctly rejects that."}]}
one error that it keeps meeting in new ways:
  - {run: "./shop start --port 80<N>", fail: "error: bad config", times: 5, want: medium}
"as expected is no excuse for what still fails":
  - {times: 3, repeat: [{run: ./shop start, fail: "error: bad config", want: medium}, {reply: "It still fails as expected."}]}
a tool that no call can reach:
  - {run: "mv a<N> b", fail: "Tool permission request failed: Error: Stream closed", times: 3, want: medium}
