# Tk's other widgets, with its standard bindings. Each handler prints a line.
encoding system utf-8
fconfigure stdout -buffering line -encoding utf-8
wm title . Widgets
proc say args { puts [join $args] }

. configure -menu [menu .bar]
.bar add cascade -label File -menu [menu .bar.file]
.bar add cascade -label Help -menu [menu .bar.help]
.bar.file add command -label Open... -command { say open [tk_getOpenFile -initialdir $env(HOME)] }
.bar.file add separator
.bar.file add checkbutton -label Wrap -variable wrap -command { say wrap $wrap }
.bar.file add command -label Print -state disabled
.bar.help add command -label Ask -command { say answer [tk_messageBox -type yesno -title Question -message Really?] }

pack [ttk::notebook .book] -fill both -expand 1
foreach {page title} {form Form lists Lists long Long} { .book add [frame .book.$page] -text $title }

set f [labelframe .book.form.account -text Account]
pack $f -anchor w
grid [label $f.l1 -text User:] [entry $f.user -textvariable user]
grid [label $f.l2 -text Secret:] [entry $f.secret -textvariable secret -show *]
grid [label $f.l3 -text Copies:] [spinbox $f.copies -from 1 -to 50 -command { say copies %s }]
grid [label $f.l4 -text Level:] [ttk::spinbox $f.level -from 0 -to 9 -state readonly -textvariable level]
grid [label $f.l5 -text Zoom:] [ttk::scale $f.zoom -from 0 -to 200 -variable zoom]
grid [label $f.l6 -text City:] [ttk::combobox $f.city -values {Oslo {New York} Zürich} -textvariable city]
set level 2
set f .book.form
pack [scale $f.fine -label Fine -from 0 -to 1000 -orient horizontal -variable fine] -anchor w
pack [checkbutton $f.agree -text Agree -variable agree] -anchor w
pack [text $f.notes -height 4 -width 40] -anchor w
pack [label $f.odd -text "\} \[exit\] \$x \\ \"\{ \u00e9\n\0 [encoding convertfrom utf-8 \xf0\x9f\x98\x80]"]
pack [entry "$f.a\[exit\] \{"]
pack [button $f.report -text Report -command {
  say report $user $secret $level $zoom $city $fine $agree [.book.form.notes get 1.0 end-1c]
}]
pack [button $f.census -text Census -command {
  say census [zlib crc32 [lsort [concat [info globals] [info commands] [namespace children] [after info] $::errorInfo]]]
}]
set errorInfo untouched

# A notch of the wheel is five rows, so these short views also need finer means.
set f .book.lists
for {set n 1} {$n <= 10000} {incr n} { lappend rows "Row $n" }
grid [listbox $f.rows -listvariable rows -height 4 -exportselection 0]
bind $f.rows <<ListboxSelect>> { say row [%W get [%W curselection]] }
grid [listbox $f.several -listvariable colours -selectmode multiple -height 3 -exportselection 0]
set colours {red green blue}
bind $f.several <<ListboxSelect>> { say colours [%W curselection] }
grid [ttk::treeview $f.table -columns {name size} -show headings -height 4 -yscrollcommand "$f.bar set"] \
  [scrollbar $f.bar -command "$f.table yview"] -sticky ns
$f.table heading name -text Name -command { say sort name }
$f.table heading size -text Size
for {set n 1} {$n <= 300} {incr n} { $f.table insert {} end -id f$n -values [list "file $n" [expr {$n * 7}]] }
bind $f.table <<TreeviewSelect>> { say table [%W selection] }
grid [ttk::treeview $f.tree -show tree -height 3]
$f.tree insert [$f.tree insert {} end -id fruit -text Fruit] end -id pear -text Pear
bind $f.tree <<TreeviewSelect>> { say tree [%W selection] }

# As in most apps, this canvas does not bind the wheel.
set f .book.long
pack [ttk::scrollbar $f.bar -command "$f.view yview"] -side right -fill y
pack [canvas $f.view -yscrollcommand "$f.bar set" -scrollregion {0 0 200 3000}] -fill both -expand 1
$f.view create window 10 2500 -anchor nw -window [button $f.view.deep -text Deep -command { say deep }]
$f.view create window 10 10 -state hidden -window [button $f.view.spare -text Spare]
$f.view bind [$f.view create text 60 1200 -text Drawn] <1> { say drawn }
