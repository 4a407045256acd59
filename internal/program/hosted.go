package program

// NameTheirProcess lists those of Sessions whose files prove that a process is theirs, whatever it is called.
var NameTheirProcess = []string{"claude"}
