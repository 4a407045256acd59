forgotten, named by an error, and tested at last:
  - {edit: cart.py}
  - {edit: tax.py}
  - {read: "f<N>.py", times: 50, want: low}
  - {run: pytest, fail: "tax.py:3: NameError"}
  - {run: pytest, fail: "tax.py:3: NameError", want: medium, says: tax.py}
  - {run: pytest, want: over}
the first test after long work finds an error, and it goes there:
  - {edit: cart.py}
  - {edit: tax.py}
  - {read: "f<N>.py", times: 50, want: low}
  - {run: pytest, fail: "tax.py:3: NameError"}
  - {edit: tax.py, want: over}

tested:
  - {edit: cart.py}
  - {edit: tax.py}
  - {run: pytest}
  - {read: "f<N>.py", times: 60}
another request:
  - {edit: cart.py}
  - {edit: tax.py}
  - {user: Now explain the parser.}
  - {read: "f<N>.py", times: 60}
looked at since:
  - {edit: cart.py}
  - {edit: tax.py}
  - {times: 2, repeat: [{read: "f<N>.py", times: 30}, {read: tax.py}]}
