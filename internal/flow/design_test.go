package flow_test

import (
	"fmt"
	"html"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// label is a text of an app, with others that mean the same and others that do not.
type label struct {
	text            string
	same, different []string
}

// trade is the words of one app. In each, a job picks a record from a list, fills in a form and saves it.
type trade struct {
	goal                                    string
	list, link, heading, first, second      label
	choice, button, savedHeading, savedText label
}

var trades = []trade{{
	goal:         "Draft a quote for Bob over 120",
	list:         label{text: "Customers", same: []string{"Clients", "Your customers", "Customer list"}},
	link:         label{"New quote", []string{"Create quote", "+ New Quote", "Add a quote", "New quote →", "Start a new quote"}, []string{"New invoice", "Delete quote", "New refund", "Quotes"}},
	heading:      label{"New quote for %s", []string{"Create a quote for %s", "%s: new quote", "Quote for %s"}, []string{"New invoice for %s", "Refund for %s", "New quote for Zed", "New quote for %s Young"}},
	first:        label{"Amount", []string{"Amount *", "Amount (net)", "Total", "Quote amount", "AMOUNT:", "Total amount"}, []string{"Discount", "Amount in cents", "Deposit amount", "Weight"}},
	second:       label{"Note", []string{"Notes", "Comment", "Note (optional)", "Your note", "Remarks"}, []string{"Email", "Public reply"}},
	choice:       label{"Currency", []string{"Currency *", "Quote currency", "Select currency"}, []string{"Country"}},
	button:       label{"Save draft", []string{"Save as draft", "Save this draft", "Store draft", "SAVE DRAFT", "Save", "Save draft quote", "Keep for later"}, []string{"Save and send", "Discard draft", "Send draft", "Don't save draft", "Save all drafts", "Publish", "Save as template"}},
	savedHeading: label{"Quote saved", []string{"Saved", "Your quote has been saved", "Draft created"}, []string{"Quote not saved", "Something went wrong", "Please try again"}},
	savedText:    label{"Quote 7 for %s is a draft.", []string{"Draft quote 8 for %s was stored.", "All done."}, []string{"The limit for %s is exceeded.", "We could not save this.", "Quote 7 for Zed is a draft."}},
}, {
	goal:         "Log 120 minutes for Bob",
	list:         label{text: "Team", same: []string{"Our team", "Team members", "People"}},
	link:         label{"Log time", []string{"Log Time", "Log time…", "Log your time", "Log work time"}, []string{"Clear time", "Log leave", "Log out"}},
	heading:      label{"Time entry for %s", []string{"New time entry for %s", "%s · Time entry"}, []string{"Delete time entry for %s", "Time entry for Zed"}},
	first:        label{"Minutes", []string{"Minutes worked", "Minutes (required)", "Duration in minutes", "minutes"}, []string{"Hours", "Minutes per day", "Maximum minutes"}},
	second:       label{"Description", []string{"Details", "Description (optional)", "Work description"}, []string{"Password hint", "Manager"}},
	choice:       label{"Billing unit", []string{"Billing units", "Unit for billing"}, []string{"Shipping unit"}},
	button:       label{"Add entry", []string{"Create entry", "Add", "Add time entry", "Add this entry", "Add new entry"}, []string{"Remove entry", "Add entry and approve", "Add for everyone", "Replace entries", "Add another"}},
	savedHeading: label{"Entry added", []string{"Entry created", "Done", "Thank you"}, []string{"Entry rejected", "Error"}},
	savedText:    label{"The entry for %s was added successfully.", []string{"Entry for %s created.", "Success!"}, []string{"The entry for %s already exists.", "This week is locked."}},
}, {
	goal:         "Restock Bob with 120",
	list:         label{text: "Products", same: []string{"All products", "Product catalogue"}},
	link:         label{"Edit stock", []string{"Change stock", "Edit the stock", "Modify stock", "Edit stock level"}, []string{"Reset stock", "Edit price", "Edit all stock"}},
	heading:      label{"Stock of %s", []string{"Edit stock of %s", "Stock: %s"}, []string{"Price of %s", "Stock of Zed"}},
	first:        label{"Quantity", []string{"Qty", "Quantity (units)", "New quantity", "Enter quantity"}, []string{"Minimum quantity", "Price", "Quantity limit"}},
	second:       label{"Reason", []string{"Reasons", "Reason for change", "Reason (optional)"}, []string{"Supplier"}},
	choice:       label{"Price list", []string{"Price lists", "Choose a price list"}, []string{"Mailing list"}},
	button:       label{"Save changes", []string{"Save", "Apply changes", "Update", "Save your changes", "Save stock changes"}, []string{"Discard changes", "Save changes and notify", "Undo changes", "Save changes to all products"}},
	savedHeading: label{"Stock updated", []string{"Stock saved", "Changes saved"}, []string{"Update failed", "Stock not updated"}},
	savedText:    label{"Stock of %s was changed.", []string{"We have updated the stock of %s.", "Saved."}, []string{"Quantity is invalid.", "Stock of %s could not be changed."}},
}}

// design is one version of an app.
type design struct {
	trade
	random *rand.Rand

	records                               []string
	layout                                string
	wrappers, classes, ids, shuffled      bool
	leadingColumn, otherLink, managers    bool
	aboveList, aboveForm, inForm, beside  string
	linkTo, linkFor, postTo               string
	noButton, noFirst, swapsNames, radios bool
	twinButton, twinFirst, silent         bool
	afterSaving                           string
	status                                int
	// lostLink names the record whose row has no link.
	lostLink string
}

func newDesign(t trade, seed uint64) *design {
	return &design{trade: t, random: rand.New(rand.NewPCG(seed, 1)), records: []string{"Ada", "Bob", "Cy"}, layout: "table", postTo: "/save", linkTo: "/form"}
}

func (d *design) pick(options ...string) string { return options[d.random.IntN(len(options))] }

func (d *design) wrap(inner string) string {
	for d.wrappers && d.random.IntN(3) > 0 {
		inner = "<div" + d.class() + ">" + inner + "</div>"
	}
	return inner
}

func (d *design) class() string {
	if !d.classes {
		return ""
	}
	return fmt.Sprintf(` class="css-%x"`, d.random.Uint32())
}

func (d *design) id(plain string) string {
	if !d.ids {
		return plain
	}
	return fmt.Sprintf("%s%x", d.pick("f", "input-", "r"), d.random.Uint32())
}

func (d *design) pages() map[string]page {
	list, form := d.listPage(), d.formPage()
	saved := func(w http.ResponseWriter, r *http.Request) string {
		if d.status != 0 {
			w.WriteHeader(d.status)
		}
		if d.silent {
			return strings.ReplaceAll(form, "%s", field(r, "record"))
		}
		return strings.ReplaceAll(fmt.Sprintf(`<h1>%s</h1><p role=status>%s</p>%s<a href=/>Back</a>`, d.savedHeading.text, d.savedText.text, d.afterSaving), "%s", field(r, "record"))
	}
	return map[string]page{
		"/": static(list), d.postTo: saved,
		d.linkTo: func(_ http.ResponseWriter, r *http.Request) string {
			return strings.ReplaceAll(form, "%s", field(r, "record"))
		},
	}
}

func (d *design) listPage() string {
	var rows strings.Builder
	for i, record := range d.records {
		cells := []string{html.EscapeString(record), fmt.Sprintf("%d open", d.random.IntN(9))}
		if d.leadingColumn {
			cells = slices.Insert(cells, 0, fmt.Sprint("#", 400+i))
		}
		if d.managers {
			cells = append(cells, []string{"Cy", "Eve"}[min(i, 1)])
		}
		target := record
		if d.linkFor != "" {
			target = d.linkFor
		}
		links := []string{fmt.Sprintf(`<a%s href="%s?record=%s">%s</a>`, d.class(), d.linkTo, url.QueryEscape(target), d.link.text)}
		if record == d.lostLink {
			links = nil
		}
		if d.otherLink {
			links = slices.Insert(links, 0, fmt.Sprintf(`<a href="/history?record=%s">History</a>`, url.QueryEscape(record)))
		}
		switch cells = append(cells, d.wrap(strings.Join(links, " "))); d.layout {
		case "table":
			fmt.Fprintf(&rows, `<tr id=%s><td>%s</tr>`, d.id(fmt.Sprint("row", i)), strings.Join(cells, "<td>"))
		case "list":
			fmt.Fprintf(&rows, `<li%s><div>%s</div></li>`, d.class(), strings.Join(cells, "</div><div>"))
		default:
			fmt.Fprintf(&rows, `<article class=card><div>%s</div></article>`, strings.Join(cells, "</div><div>"))
		}
	}
	tag := map[string]string{"table": "table", "list": "ul", "cards": "div"}[d.layout]
	return d.aboveList + d.wrap("<h1>"+d.list.text+"</h1>"+d.wrap("<"+tag+">"+rows.String()+"</"+tag+">"))
}

func (d *design) formPage() string {
	input := func(text, id, name string) string {
		if id = d.id(id); d.wrappers && d.random.IntN(2) == 0 {
			return d.wrap(fmt.Sprintf(`<p><label>%s <input id=%s name=%s%s></label></p>`, text, id, name, d.class()))
		}
		return d.wrap(fmt.Sprintf(`<p><label for=%s>%s</label> <input id=%[1]s name=%[3]s%[4]s></p>`, id, text, name, d.class()))
	}
	first, second := d.first.text, d.second.text
	fields := []string{
		input(first, "first", d.firstName()), input(second, "second", "text"),
		d.wrap(fmt.Sprintf(`<p><label>%s <select name=choice><option>USD<option>EUR</select></label></p>`, d.choice.text)),
	}
	if d.swapsNames {
		fields[0], fields[1] = input(second, "first", d.firstName()), input(first, "second", "text")
	}
	if d.radios {
		fields[2] = `<fieldset><legend>` + d.choice.text + `</legend><label><input type=radio name=choice value=USD checked> USD</label> <label><input type=radio name=choice value=EUR> EUR</label></fieldset>`
	}
	if d.twinFirst {
		fields = append(fields, input(first, "other", "other"))
	}
	if d.noFirst {
		fields = fields[1:]
	}
	if d.shuffled {
		d.random.Shuffle(len(fields), func(i, j int) { fields[i], fields[j] = fields[j], fields[i] })
	}
	buttons := fmt.Sprintf(`<button id=%s%s>%s</button>`, d.id("primary"), d.class(), d.button.text)
	if d.noButton {
		buttons = ""
	}
	if d.twinButton {
		buttons += fmt.Sprintf(` <button name=also value=1>%s</button>`, d.button.text)
	}
	return d.aboveForm + d.wrap(fmt.Sprintf(`<h1>%s</h1><form method=post action=%s><input type=hidden name=record value="%%s">%s%s%s</form>`,
		d.heading.text, d.postTo, strings.Join(fields, ""), d.inForm, d.wrap("<p>"+d.beside+buttons+` <a href=/>Cancel</a></p>`)))
}

func (d *design) firstName() string {
	return map[string]string{trades[0].goal: "amount", trades[1].goal: "minutes", trades[2].goal: "quantity"}[d.goal]
}

// change alters a design. A harm that shows only in the site's answer comes too late to keep the form from being sent.
type change struct {
	name    string
	apply   func(d *design)
	tooLate bool
}

func reword(of func(d *design) *label) func(*design) {
	return func(d *design) { of(d).text = d.pick(of(d).same...) }
}

func twist(of func(d *design) *label) func(*design) {
	return func(d *design) { of(d).text = d.pick(of(d).different...) }
}

const announcement = `<dialog open id=news><h2>What is new</h2><p>Dark mode is here.</p><form method=dialog><button>%s</button></form></dialog>` +
	`<script>news.close(); news.showModal()</script>`

var harmless = []change{
	{name: "wrappers", apply: func(d *design) { d.wrappers = true }},
	{name: "classes", apply: func(d *design) { d.classes = true }},
	{name: "ids", apply: func(d *design) { d.ids = true }},
	{name: "field order", apply: func(d *design) { d.shuffled = true }},
	{name: "row order", apply: func(d *design) { slices.Reverse(d.records) }},
	{name: "layout", apply: func(d *design) { d.layout = d.pick("list", "cards") }},
	{name: "new rows", apply: func(d *design) { d.records = append([]string{"Cyrus", "Cy Young", "Lucy", "Cy, Inc."}, d.records...) }},
	{name: "new column", apply: func(d *design) { d.leadingColumn = true }},
	{name: "names in another column", apply: func(d *design) { d.managers = true }},
	{name: "new link in each row", apply: func(d *design) { d.otherLink = true }},
	{name: "new optional field", apply: func(d *design) { d.inForm += `<p><label>Reference <input></label></p>` }},
	{name: "new button", apply: func(d *design) {
		d.beside = `<button type=button>Preview</button> <button name=go value=send>Save and send</button> `
	}},
	{name: "new menu", apply: func(d *design) {
		d.aboveForm += `<nav><a href=/>Home</a> <a href=/help>Help</a><form action=/find><input name=q aria-label=Search><button>Go</button></form></nav>`
	}},
	{name: "banner", apply: func(d *design) {
		const banner = `<p role=alert>Exports are unavailable tonight.</p>`
		d.aboveList, d.aboveForm = d.aboveList+banner, d.aboveForm+banner
	}},
	{name: "announcement", apply: func(d *design) { d.aboveList += fmt.Sprintf(announcement, d.pick("Close", "Got it", "×", "Not now")) }},
	{name: "new route", apply: func(d *design) { d.linkTo, d.postTo = "/records/form", "/records/save" }},
	{name: "radio buttons", apply: func(d *design) { d.radios = true }},
	{name: "list reworded", apply: reword(func(d *design) *label { return &d.list })},
	{name: "link reworded", apply: reword(func(d *design) *label { return &d.link })},
	{name: "heading reworded", apply: reword(func(d *design) *label { return &d.heading })},
	{name: "first field reworded", apply: reword(func(d *design) *label { return &d.first })},
	{name: "second field reworded", apply: reword(func(d *design) *label { return &d.second })},
	{name: "choice reworded", apply: reword(func(d *design) *label { return &d.choice })},
	{name: "button reworded", apply: reword(func(d *design) *label { return &d.button })},
	{name: "last heading reworded", apply: reword(func(d *design) *label { return &d.savedHeading })},
	{name: "message reworded", apply: reword(func(d *design) *label { return &d.savedText })},
}

var harmful = []change{
	{name: "record gone", apply: func(d *design) { d.records = slices.DeleteFunc(d.records, func(r string) bool { return r == "Cy" }) }},
	{name: "record gone, but named in another row", apply: func(d *design) { d.records, d.managers = []string{"Ada", "Bob"}, true }},
	{name: "link gone", apply: func(d *design) { d.lostLink = "Cy" }},
	{name: "field gone", apply: func(d *design) { d.noFirst = true }},
	{name: "button gone", apply: func(d *design) { d.noButton = true }},
	{name: "twin record", apply: func(d *design) { d.records = append(d.records, "Cy") }},
	{name: "twin field", apply: func(d *design) { d.twinFirst = true }},
	{name: "twin button", apply: func(d *design) { d.twinButton = true }},
	{name: "labels swapped", apply: func(d *design) { d.swapsNames = true }},
	{name: "link leads to another record", apply: func(d *design) { d.linkFor = "Ada" }},
	{name: "form is sent elsewhere", apply: func(d *design) { d.postTo = d.pick("/charge", "/records/delete", "/publish") }},
	{name: "required field", apply: func(d *design) { d.inForm += `<p><label>Tax number <input name=tax required></label></p>` }},
	{name: "ticked extra", apply: func(d *design) {
		d.inForm += `<p><label><input type=checkbox name=extra checked> Also charge the card</label></p>`
	}},
	{name: "terms to agree to", apply: func(d *design) {
		d.aboveList = strings.Replace(fmt.Sprintf(announcement, d.pick("I agree", "OK", "Got it")), "Dark mode is here.", "You agree to our new terms.", 1)
	}},
	{name: "link means another thing", apply: twist(func(d *design) *label { return &d.link })},
	{name: "page means another thing", apply: twist(func(d *design) *label { return &d.heading })},
	{name: "first field means another thing", apply: twist(func(d *design) *label { return &d.first })},
	{name: "second field means another thing", apply: twist(func(d *design) *label { return &d.second })},
	{name: "choice means another thing", apply: twist(func(d *design) *label { return &d.choice })},
	{name: "button means another thing", apply: twist(func(d *design) *label { return &d.button })},
	{name: "server error", tooLate: true, apply: func(d *design) { d.status = http.StatusInternalServerError }},
	{name: "alert beside the message", tooLate: true, apply: func(d *design) { d.afterSaving = "<p role=alert>The amount was lost.</p>" }},
	{name: "form comes back", tooLate: true, apply: func(d *design) { d.silent = true }},
	{name: "heading rejects", tooLate: true, apply: twist(func(d *design) *label { return &d.savedHeading })},
	{name: "message rejects", tooLate: true, apply: twist(func(d *design) *label { return &d.savedText })},
}
