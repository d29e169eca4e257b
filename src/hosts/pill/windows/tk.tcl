# The pill's window on Linux and Windows. See window-view.ts for what it reads.
# It is all one command, since what follows it on standard input is data.
if {[catch {
  package require Tk
  wm withdraw .
  # The window manager does not know of such a window, and so never gives it the focus.
  wm overrideredirect . 1
  wm attributes . -topmost 1
  . configure -background #14161e -padx 14 -pady 7
  pack [label .dot -text \u25cf -background #14161e] [label .text -background #14161e -foreground white] -side left
  # Tk cannot let a click through, so the window gets out of the pointer's way.
  bind . <Enter> {wm withdraw .}

  fileevent stdin readable {
    if {[gets stdin line] < 0} exit
    if {[scan $line "%s %s" colour hex] == 2} {
      .dot configure -foreground $colour
      .text configure -text [encoding convertfrom utf-8 [binary decode hex $hex]]
      update idletasks
      wm geometry . +[expr {([winfo screenwidth .] - [winfo reqwidth .]) / 2}]+8
      wm deiconify .
      raise .
    } else {
      wm withdraw .
    }
    update idletasks
    # A round trip: the display has done all of the above by the time that it answers.
    winfo pointerx .
    puts drawn
    flush stdout
  }
  vwait forever
}]} {exit 1}
