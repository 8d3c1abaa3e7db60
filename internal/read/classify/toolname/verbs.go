package toolname

import "github.com/runfailure/runfailure/internal/read/classify/words"

var readVerbs = words.SetOf(`
	analyse analyze browse calculate calculator cat check compare compute count crawl describe diff discover
	download estimate explain explore fetch filter find geocode get glob grep head inspect list load locate look lookup ls
	navigate observe peek poll preview query read recall retrieve scan scrape screenshot search show stat
	summarise summarize tail think validate view wait websearch webfetch whois
	await crawler exists fetcher finder parse ping reader scraper translate viewer`)

var (
	// sureReadVerbs make a noun of the word before them, as in order_lookup and mail_list_folders.
	sureReadVerbs = words.SetOf(`describe exists fetch find get list lookup read retrieve search`)
	// readNouns are reading verbs that also name a thing, and compounds are the words that show it: search_results.
	readNouns = words.SetOf(`list lookup query read search view`)
	compounds = words.SetOf(`history query receipt result results`)
)

var (
	// leadingNouns are reading verbs that also start the name of a resource, which one of resourceVerbs then acts on.
	leadingNouns  = words.SetOf(`check compute crawl filter load scan search wait`)
	resourceVerbs = words.SetOf(`add create delete destroy insert remove upsert`)
	// questionWords show that the last verb is only asked about, as in check_can_delete.
	questionWords = words.SetOf(`after before can for may should to`)
)

var (
	createVerbs  = words.SetOf(`add create insert invite post schedule send`)
	requestWords = words.SetOf(`api curl fetch http request requests rest`)
	requestVerbs = words.SetOf(`call do execute fetch invoke make perform request send`)
)

var writeVerbs = words.SetOf(`
	abort accept ack acknowledge activate add append apply approve archive assign attach ban buy cancel
	capture change charge clean clear click clone close complete configure confirm convert copy create
	deactivate decline delete deliver deploy deposit destroy detach disable dismiss dispatch do
	drop edit empty enable enqueue enroll erase exchange exec execute export fill finalize fix flush forward
	generate grant import increment ingest init insert install invite invoke kill launch lock make mark
	merge migrate modify move mute notify overwrite patch pay perform persist pin place print provision prune
	publish purchase purge push put rebuild redeem refresh register reindex reject remove rename renew reopen
	reorder replace reply reserve reset resolve restart restore retry return revert revoke rollback rotate
	run save scale sell send set share sign sort start stop submit subscribe suspend sync terminate toggle
	transfer trigger truncate unassign uninstall unlock unpin unsubscribe update upgrade upload upsert void
	wipe withdraw write
	acquire adjust allocate annotate authorize bind broadcast checkout claim cleanup compress decrement dedupe
	deduplicate delegate demote escalate evict expire freeze kick promote reassign reboot redeploy regenerate remind
	repair reschedule resend resize resume rewrite settle unarchive unblock unpublish
	advance amend bump correct credit debit extend flip forget join leave override rebalance recalculate topup transition`)

// nounVerbs write when they are verbs, but as often name what is read.
var nounVerbs = words.SetOf(`
	block book build call comment commit email file flag index issue label link log mail message order post
	process record refund release report request schedule ship store tag text tweet`)

var (
	// finalVerbs are the nounVerbs that are verbs at the end of a name, as in get_price_and_book.
	finalVerbs = words.SetOf(`block book build call commit email flag log mail order post process refund ship store tweet`)
	// fieldNouns start a list of fields instead, as in get_name_and_email.
	fieldNouns = words.SetOf(`address author branch date id name phone title username`)
)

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
	fileWords = words.SetOf(`file files fs`)
	pathWords = words.SetOf(`dir directory file files folder`)
	// bareEditVerbs mean a file even when the name does not say so.
	bareEditVerbs = words.SetOf(`edit editor multiedit patch replace write`)
	editVerbs     = words.SetOf(`append create edit editor insert modify multiedit overwrite patch put replace rewrite save update write`)
	// savingVerbs write the file that a tool is given, whatever its kind. Those of editVerbs do if the name ends in one of documents.
	savingVerbs = words.SetOf(`overwrite save write`)
	documents   = words.SetOf(`csv doc document docx json markdown note pdf presentation spreadsheet workbook`)
	editFillers = words.SetOf(`
		and apply based block code content contents file files find fs in into line lines multi new notebook or search str
		string text to tool`)
)

var (
	codeWords     = words.SetOf(`code eval evaluate exec execute interpreter ipython javascript js jupyter node python repl run script`)
	dispatchVerbs = words.SetOf(`call dispatch exec execute invoke proxy run use`)
	// vagueVerbs say nothing of what is done.
	vagueVerbs    = words.SetOf(`dispatch do exec execute invoke perform run`)
	dispatchNouns = words.SetOf(`action connector function integration mcp tool`)
)
