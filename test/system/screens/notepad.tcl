# A text field, and a pad that turns green when it is clicked. It writes what happens to it into a file.
set log [open [lindex $argv 0] a]
fconfigure $log -encoding utf-8 -buffering line
wm overrideredirect . 1
wm geometry . 1280x800+0+0
. configure -background #dddddd

place [entry .field -font {{DejaVu Sans} 24}] -x 40 -y 40 -width 1200 -height 80
place [frame .pad -background #ff0000] -x 640 -y 400 -width 400 -height 300

bind .field <Button-1> {focus -force .field}
bind .field <Control-a> {.field delete 0 end; break}
bind .field <Return> {puts $log "entered [.field get]"; .field delete 0 end}
bind .pad <Button-1> {puts $log "down %X %Y"; .pad configure -background #00ff00}
bind .pad <ButtonRelease-1> {puts $log "up %X %Y"}
bind .pad <Double-Button-1> {puts $log "double"}
bind .pad <Button-3> {puts $log "right"}
bind .pad <Button-5> {puts $log "wheel"}
update
puts $log ready
