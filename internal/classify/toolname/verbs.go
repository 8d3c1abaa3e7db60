package toolname

import "github.com/runfailure/runfailure/internal/classify/words"

var readVerbs = words.SetOf(`
	analyse analyze browse calculate calculator cat check compare compute count describe diff discover
	estimate explain explore fetch find geocode get glob grep head inspect list load locate look lookup ls
	navigate peek poll preview query read recall retrieve scan scrape screenshot search show stat
	summarise summarize think validate view websearch webfetch whois`)

// sureReadVerbs are hardly ever nouns, so they settle a name such as order_lookup.
var sureReadVerbs = words.SetOf(`describe fetch find get lookup read retrieve search`)

var writeVerbs = words.SetOf(`
	abort accept ack acknowledge activate add append apply approve archive assign attach ban buy cancel
	capture change charge clean clear click clone close complete configure confirm convert copy create
	deactivate decline delete deliver deploy deposit destroy detach disable dismiss dispatch do download
	drop edit empty enable enqueue enroll erase exchange exec execute export fill finalize fix flush forward
	generate grant import increment ingest init insert install invite invoke kill launch lock make mark
	merge migrate modify move mute notify overwrite patch pay perform persist pin place print provision prune
	publish purchase purge push put rebuild redeem refresh register reindex reject remove rename renew reopen
	reorder replace reply reserve reset resolve restart restore retry return revert revoke rollback rotate
	run save scale sell send set share sign sort start stop submit subscribe suspend sync terminate toggle
	transfer trigger truncate unassign uninstall unlock unpin unsubscribe update upgrade upload upsert void
	wipe withdraw write`)

// nounVerbs write when they are verbs, but as often name what is read.
var nounVerbs = words.SetOf(`
	block book build call comment commit email file flag index issue label link log mail message order post
	process record refund release report request schedule ship store tag text tweet`)

// particles turn check into another verb, as in check_in_passenger.
var particles = words.SetOf(`in out off`)

var (
	shells       = words.SetOf(`bash powershell pwsh sh shell zsh`)
	commandWords = words.SetOf(`cmd command commands exec terminal`)
	shellFillers = words.SetOf(`cmd command commands exec execute in line local run system terminal tool`)
	shellHints   = words.SetOf(`cli cmd console container exec execute process run sandbox spawn ssh subprocess terminal tmux`)
	// otherLanguages have commands that no shell runs.
	otherLanguages = words.SetOf(`applescript database db device mongo mongodb mysql postgres redis sql`)
)

var (
	fileWords = words.SetOf(`file files`)
	pathWords = words.SetOf(`dir directory file files folder`)
	// bareEditVerbs mean a file even when the name does not say so.
	bareEditVerbs = words.SetOf(`edit editor multiedit patch replace write`)
	editVerbs     = words.SetOf(`append create edit editor insert modify multiedit overwrite patch put replace rewrite save update write`)
	editFillers   = words.SetOf(`
		and apply based block content contents file files find in into line lines multi new notebook or search str
		string text to tool`)
)

var (
	codeWords     = words.SetOf(`code eval evaluate exec execute interpreter ipython javascript js jupyter node python repl run script`)
	dispatchVerbs = words.SetOf(`call dispatch exec execute invoke proxy run use`)
	dispatchNouns = words.SetOf(`action connector function integration mcp tool`)
)
