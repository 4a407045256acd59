// Package proctest lays processes out as each kernel gives them, so that one test runs through every reader.
package proctest

import (
	"bytes"
	"encoding/binary"
	"syscall"

	"agentwatch/internal/source/proc"
)

// Process is a process as a kernel knows it.
type Process struct {
	PID, Parent, Group, UID int
	// Name is cut to the kernel's length.
	Name, Executable string
	Args, Env        []string
	// Terminal is a device's number, or 0, and TerminalGroup the job that is in front on it.
	Terminal, TerminalGroup int
	Stopped, Zombie         bool
	// Started is in seconds.
	Started int64
	// Title is written over the arguments, as libuv does it.
	Title string
	// Restricted is set for a program whose environment macOS hides.
	Restricted bool
}

// argumentArea is the arguments as they lie in the process's memory.
func (p *Process) argumentArea() []byte {
	area := joined(p.Args)
	if p.Title != "" {
		clear(area)
		copy(area[:len(area)-1], p.Title)
	}
	return area
}

func joined(texts []string) (area []byte) {
	for _, text := range texts {
		area = append(append(area, text...), 0)
	}
	return area
}

// kinfoProc has the members of struct kinfo_proc in xnu's bsd/sys/sysctl.h and proc.h, with the padding of a 64-bit
// compiler. It is written out member by member, as a check on the reader's offsets.
type kinfoProc struct {
	Seconds                    int64
	Microseconds, _            int32
	_, _                       uint64 // p_vmspace, p_sigacts
	_                          int32  // p_flag
	State                      uint8
	_                          [3]byte
	PID, _, _, _               int32     // p_pid, p_oppid, p_dupfd
	_, _                       uint64    // user_stack, exit_thread
	_, _, _, _, _, _           int32     // p_debugger, sigwait, p_estcpu, p_cpticks, p_pctcpu
	_, _                       uint64    // p_wchan, p_wmesg
	_, _                       uint32    // p_swtime, p_slptime
	_                          [6]uint64 // p_realtimer, p_rtime
	_, _, _                    uint64    // p_uticks, p_sticks, p_iticks
	_, _, _, _                 uint64    // p_traceflag, p_tracep, p_siglist, p_textvp
	_, _, _, _                 uint32    // p_holdcnt, p_sigmask, p_sigignore, p_sigcatch
	_, _, _                    uint8     // p_priority, p_usrpri, p_nice
	Name                       [17]byte
	_                          [4]byte
	_, _, _, _                 uint64    // p_pgrp, p_addr, p_xstat with p_acflag, p_ru
	_, _                       uint64    // e_paddr, e_sess
	_                          [104]byte // e_pcred
	_, UID                     int32     // cr_ref, cr_uid
	_                          [68]byte  // cr_ngroups, cr_groups
	_                          [4]byte
	_                          [64]byte // e_vm
	Parent, Group, _           int32    // e_ppid, e_pgid, e_jobc
	Terminal, TerminalGroup, _ int32
	_                          [64]byte // e_tsess to e_spare
}

func (p *Process) kinfo() []byte {
	const sleeping, stopped, zombie = 3, 4, 5
	info := kinfoProc{
		Seconds: p.Started, Microseconds: 250_000, State: sleeping, PID: int32(p.PID), UID: int32(p.UID),
		Parent: int32(p.Parent), Group: int32(p.Group), Terminal: -1,
	}
	copy(info.Name[:16], p.Name)
	if p.Terminal != 0 {
		info.Terminal, info.TerminalGroup = int32(p.Terminal), int32(p.TerminalGroup)
	}
	if p.Stopped {
		info.State = stopped
	} else if p.Zombie {
		info.State = zombie
	}
	record, _ := binary.Append(nil, binary.LittleEndian, info) // all members have a fixed size
	return record
}

// procArgs follows exec_extract_strings in kern_exec.c and sysctl_procargsx in kern_sysctl.c.
func (p *Process) procArgs() []byte {
	aligned := func(area []byte) []byte { return append(area, make([]byte, -len(area)&7)...) }
	const key = "executable_path="
	area := append(aligned(joined([]string{key + p.Executable})), p.argumentArea()...)
	if !p.Restricted {
		area = aligned(append(area, joined(p.Env)...))
		area = aligned(append(area, joined([]string{"pfz=0xfff4c000", "stack_guard=0x1", "main_stack=0x2"})...))
	}
	return append(binary.LittleEndian.AppendUint32(nil, uint32(len(p.Args))), bytes.TrimPrefix(area, []byte(key))...)
}

// XNU is a macOS kernel with these processes, as the user with this id sees it.
func XNU(uid int, processes []Process) proc.XNU {
	return proc.XNU{Sysctl: func(name string, args ...int) (buffer []byte, err error) {
		for _, p := range processes {
			switch {
			case name == "kern.proc.all", name == "kern.proc.pid" && p.PID == args[0],
				name == "kern.proc.uid" && p.UID == args[0]:
				buffer = append(buffer, p.kinfo()...)
			case name == "kern.procargs2" && p.PID == args[0] && p.UID == uid && !p.Zombie:
				return p.procArgs(), nil
			}
		}
		if name == "kern.procargs2" {
			return nil, syscall.EINVAL
		}
		return buffer, nil
	}}
}
