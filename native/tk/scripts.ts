// What is run inside a Tk app. It only reads, and all its variables and functions are local.
import { quote } from './tcl';

/** A view with more rows than this is not listed. */
const mostRows = 50_000;
/** A result must fit into one X request, of 16 MB. */
const mostCharacters = 2_000_000;

/** Tcl keeps even a caught error in two global variables, so they are put back. */
function script(parameters: string, body: string, ...values: string[]): string {
  return `::apply {{reader args} {
    set kept {}
    foreach name {::errorInfo ::errorCode} { if {[info exists $name]} { dict set kept $name [set $name] } }
    catch {apply $reader {*}$args} result failed
    foreach name {::errorInfo ::errorCode} {
      if {[dict exists $kept $name]} { set $name [dict get $kept $name] } else { unset -nocomplain $name }
    }
    list [dict get $failed -code] $result
  }} {{${parameters}} {${body}}} ${values.map(quote).join(' ')}`;
}

/** A menu tells where an entry starts, and which entry is at a point, but not where one ends. */
const menu = `
  lappend record type [$w cget -type] active [$w index active]
  set entries {}
  set last [$w index end]
  for {set i 0} {[string is integer -strict $last] && $i <= $last} {incr i} {
    set entry [list type [set type [$w type $i]]]
    if {$type ni {separator tearoff}} {
      lappend entry label [$w entrycget $i -label] state [$w entrycget $i -state]
    }
    if {$type eq "cascade"} { lappend entry menu [$w entrycget $i -menu] }
    if {$type in {checkbutton radiobutton}} {
      set on [$w entrycget $i [expr {$type eq "checkbutton" ? "-onvalue" : "-value"}]]
      lappend entry checked [apply $holds [$w entrycget $i -variable] $on]
    }
    if {$mapped} {
      set x [$w xposition $i]; set y [$w yposition $i]; set width 0; set height 0
      for {set step 4096} {$step} {set step [expr {$step / 2}]} {
        if {[$w index @[expr {$x + $width + $step - 1}],$y] eq $i} { incr width $step }
        if {[$w index @$x,[expr {$y + $height + $step - 1}]] eq $i} { incr height $step }
      }
      lappend entry box [list $x $y $width $height]
    }
    lappend entries $entry
  }
  lappend record entries $entries`;

/** A notebook tells only which tab is at a point. Its tabs may be along any side. */
const notebook = `
  set tabs {}
  foreach page [$w tabs] { lappend tabs [list page $page text [$w tab $page -text] state [$w tab $page -state]] }
  set width [winfo width $w]; set height [winfo height $w]; set boxes {}
  set lines [list 1 12 0 12 1 [expr {$height - 12}] 0 [expr {$width - 12}] 1 28]
  foreach {across at} [expr {$mapped ? $lines : {}}] {
    set found {}
    for {set along 0} {$along < ($across ? $width : $height)} {incr along 2} {
      set point [expr {$across ? [list $along $at] : [list $at $along]}]
      set i [$w identify tab {*}$point]
      if {$i ne ""} { dict lappend found $i $point }
    }
    if {[dict size $found] > [dict size $boxes]} { set boxes $found }
    if {[dict size $boxes] == [llength $tabs]} break
  }
  dict for {i points} $boxes {
    lassign [lindex $points [expr {[llength $points] / 2}]] x y
    for {set left $x} {[$w identify tab [expr {$left - 1}] $y] eq $i} {incr left -1} {}
    for {set right $x} {[$w identify tab $right $y] eq $i} {incr right} {}
    for {set top $y} {[$w identify tab $x [expr {$top - 1}]] eq $i} {incr top -1} {}
    for {set bottom $y} {[$w identify tab $x $bottom] eq $i} {incr bottom} {}
    lset tabs $i [list {*}[lindex $tabs $i] box [list $left $top [expr {$right - $left}] [expr {$bottom - $top}]]]
  }
  lappend record tabs $tabs current [$w select]`;

/** Asking where a row is takes time in proportion to its number, so only the top one is asked. */
const treeview = `
  set columns [$w cget -displaycolumns]
  if {$columns eq "#all"} { set columns [$w cget -columns] }
  set show [lrange [$w cget -show] 0 end]
  if {"tree" in $show} { set columns [linsert $columns 0 #0] }
  set headings {}
  foreach column $columns { lappend headings [$w heading $column -text] [$w column $column -width] }
  lappend record show $show headings $headings
  if {$listed} {
    set rows {}; set shown {}; set stack {}
    foreach id [lreverse [$w children {}]] { lappend stack [list $id 1 1] }
    for {set size [llength $stack]} {$size && [llength $rows] <= ${mostRows}} {} {
      lassign [lindex $stack [incr size -1]] id level visible
      set cells {}
      foreach column $columns {
        if {$column eq "#0"} { lappend cells [$w item $id -text] } else { lappend cells [$w set $id $column] }
      }
      set children [$w children $id]
      set open [string is true -strict [$w item $id -open]]
      lappend rows [list $id $level $visible [expr {[llength $children] ? $open : {}}] {*}$cells]
      if {$visible} { lappend shown $id }
      foreach child [lreverse $children] {
        lset stack $size [list $child [expr {$level + 1}] [expr {$visible && $open}]]
        incr size
      }
    }
    if {[llength $rows] > ${mostRows}} { lappend record unlisted 1 } else {
      set top [expr {round([lindex [$w yview] 0] * [llength $shown])}]
      lappend record rows $rows selection [$w selection] top $top
      if {$top < [llength $shown]} { lappend record rowBox [$w bbox [lindex $shown $top]] }
    }
  }`;

/** Windows that are scrolled out of a canvas or a text are unmapped, and stay where they were last seen. */
const canvas = `
  set embedded {}; set texts {}
  foreach id [expr {$listed || $embeds ? [$w find all] : {}}] {
    set type [$w type $id]
    if {!($type eq "window" || $type eq "text" && $listed) || [set box [$w bbox $id]] eq ""} continue
    if {[$w itemcget $id -state] eq "hidden"} continue
    if {$type eq "text"} { lappend texts [list $id [$w itemcget $id -text] {*}$box]; continue }
    lappend embedded [$w itemcget $id -window] [list [expr {[lindex $box 0] - [$w canvasx 0]}] [expr {[lindex $box 1] - [$w canvasy 0]}]]
  }
  lappend record embedded $embedded origin [list [$w canvasx 0] [$w canvasy 0]]
  if {[llength $texts] > ${mostRows}} { lappend record unlisted 1 } else { lappend record texts $texts }`;

const byClass = `
  Label - TLabel - Message - Button - TButton - Labelframe - TLabelframe { lappend record text [$w cget -text] }
  Menubutton - TMenubutton { lappend record text [$w cget -text] menu [$w cget -menu] }
  TCheckbutton - TRadiobutton { lappend record text [$w cget -text] checked [$w instate selected] mixed [$w instate alternate] }
  Checkbutton - Radiobutton {
    set on [$w cget [expr {$class eq "Checkbutton" ? "-onvalue" : "-value"}]]
    lappend record text [$w cget -text] checked [apply $holds [$w cget -variable] $on]
    lappend record mixed [apply $holds [$w cget -variable] [$w cget -tristatevalue]]
  }
  Entry - TEntry - Spinbox - TSpinbox - TCombobox {
    if {$class ne "Spinbox" && [$w cget -show] ne ""} { lappend record password 1 } else { lappend record text [$w get] }
    if {$class eq "TCombobox" && $listed && [$w cget -postcommand] eq ""} { lappend record values [lrange [$w cget -values] 0 end] }
    if {$class in {Spinbox TSpinbox} && [$w cget -values] eq ""} {
      lappend record from [$w cget -from] to [$w cget -to] step [$w cget -increment] command [expr {[$w cget -command] ne ""}]
    }
  }
  Text {
    set embedded {}
    foreach inner [$w window names] { lappend embedded $inner [list 0 [$w count -ypixels @0,0 $inner]] }
    lappend record embedded $embedded
  }
  Scale - TScale {
    lappend record now [$w get] from [$w cget -from] to [$w cget -to] orient [$w cget -orient]
    if {$class eq "Scale"} {
      lappend record text [$w cget -label] step [$w cget -resolution] track [concat [$w coords [$w cget -from]] [$w coords [$w cget -to]]]
    }
  }
  TProgressbar { if {[$w cget -mode] eq "determinate"} { lappend record now [$w cget -value] from 0 to [$w cget -maximum] } }
  Scrollbar - TScrollbar { lappend record span [$w get] orient [$w cget -orient] }
  Listbox {
    lappend record mode [$w cget -selectmode]
    if {$listed && [$w size] > ${mostRows}} { lappend record unlisted 1 } elseif {$listed} {
      set top [$w nearest 0]
      lappend record rows [$w get 0 end] selection [$w curselection] top $top rowBox [$w bbox $top]
      lappend record padding [winfo pixels $w [$w cget -selectborderwidth]]
    }
  }
  Treeview {${treeview}}
  Canvas {${canvas}}
  TNotebook {${notebook}}
  Menu {${menu}}`;

const widgets = `
  set holds {{name value} { upvar #0 $name variable; expr {[info exists variable] && [string equal $variable $value]} }}
  set all .; set embeds 0
  for {set n 0} {$n < [llength $all]} {incr n} {
    lappend all {*}[winfo children [set w [lindex $all $n]]]
    if {[winfo manager $w] eq "canvas"} { set embeds 1 }
  }
  set records {}
  foreach w $all {
    set class [winfo class $w]; set mapped [winfo ismapped $w]; set manager [winfo manager $w]
    set listed [expr {$itemsOf eq "*" || $itemsOf eq $w}]
    set record [list path $w class $class mapped $mapped manager $manager]
    lappend record box [list [winfo rootx $w] [winfo rooty $w] [winfo width $w] [winfo height $w]]
    if {$manager in {pack grid place}} { lappend record in [dict get [$manager info $w] -in] }
    if {$manager eq "wm" && ($mapped || [wm state $w] eq "iconic")} { lappend record window [winfo id $w] }
    if {[catch {
      if {$class in {Button Checkbutton Radiobutton Menubutton Label Entry Spinbox Scale Listbox Text}} {
        lappend record state [$w cget -state]
      } elseif {[regexp {^T(Button|Checkbutton|Radiobutton|Menubutton|Label|Entry|Spinbox|Combobox|Scale|reeview)$} $class]} {
        lappend record state [$w state]
      }
      if {$class in {Canvas Text Listbox Treeview}} { lappend record xview [$w xview] yview [$w yview] }
      if {$class in {Canvas Listbox}} {
        lappend record inset [expr {[winfo pixels $w [$w cget -borderwidth]] + [winfo pixels $w [$w cget -highlightthickness]]}]
      }
      switch -- $class {${byClass}}
    } why]} { lappend record failed $why }
    lappend records $record
  }
  list focus [focus] grabs [grab current] widgets $records`;

/** Describes every widget, with the rows of the view at the path `itemsOf`, or of all views for `*`. */
export function describeWidgets(itemsOf: string): string {
  return script('itemsOf', widgets, itemsOf);
}

/** Gives a dictionary of the content of those of these text widgets that still exist. */
export function readTexts(paths: string[]): string {
  const body = `
    set texts {}; set size 0
    foreach w $args {
      if {![winfo exists $w]} continue
      if {[incr size [$w count -chars 1.0 end]] > ${mostCharacters}} { error "its texts have over ${mostCharacters} characters" }
      lappend texts $w [$w get 1.0 end-1c]
    }
    return $texts`;
  return script('args', body, ...paths);
}

/** Gives the text before a field's selection and the text in it, or nothing. */
export function readSelection(path: string): string {
  const body = `
    if {![winfo exists $w]} return
    if {[winfo class $w] eq "Text"} {
      if {[$w tag ranges sel] ne ""} { list [$w get 1.0 sel.first] [$w get sel.first sel.last] }
    } elseif {[$w selection present] && ([winfo class $w] eq "Spinbox" || [$w cget -show] eq "")} {
      set first [$w index sel.first]
      list [string range [$w get] 0 $first-1] [string range [$w get] $first [$w index sel.last]-1]
    }`;
  return script('w', body, path);
}
