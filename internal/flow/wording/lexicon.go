package wording

import (
	"strings"
	"sync"
)

// Two words that count as one.
const phrases = `log in=signin, sign in=signin, log on=signin, sign on=signin, log out=signout, sign out=signout,
	log off=signout, sign up=signup, e mail=email, check out=checkout, look up=search, user name=username,
	last name=surname, family name=surname, first name=forename, given name=forename, zip code=postcode,
	postal code=postcode, post code=postcode, email address=email, phone number=phone, try again=error,
	for good=permanently, for ever=permanently, se connecter=signin, iniciar sesion=signin, cerrar sesion=signout`

// Words that stand for each other on a control. Each group's first word stands for the rest.
const synonyms = `save store keep update apply, new add create make, edit change modify amend, delete remove erase,
	search find lookup, go run execute, next continue proceed, open view show, choose select pick, close dismiss,
	signup register, ok okay, amount total sum, note comment memo remark,
	description detail, phone telephone tel, quantity qty, customer client, postcode zip, title subject,
	company organisation organization, setting preference, repository repo, buy purchase, finalise finalize,
	authorise authorize, colour color,
	signin login logon anmelden einloggen connexion acceder accedi entrar inloggen zaloguj войти ログイン 登录 登入 로그인,
	signout logout abmelden ausloggen deconnexion deconnecter esci sair uitloggen wyloguj выйти ログアウト 登出 로그아웃`

const filler = `a an the as for of to in on at by with and or this that these your my our its is are was were be been
	has have it you please here optional s`

// "new" and "edit" are left out: they turn "Password" and "Save" into something else.
const generic = `selected now item entry record form field enter type value button link page`

const deeds = `send publish unpublish pay charge buy checkout delete discard cancel void archive finalise approve reject
	decline refund transfer share submit reset clear disable enable activate deactivate revoke grant merge deploy
	subscribe unsubscribe duplicate copy clone notify post overwrite replace destroy drop purge wipe trash terminate
	suspend ban block lock unlock withdraw donate upgrade downgrade renew invite accept agree authorise release
	revert undo restore signout signup close forward broadcast debit commit push import export move leave`

const qualifiers = `not no dont never without except all every everyone everything only other another bulk entire
	test preview trial permanently forever immediately final live production public private recurring template
	discount tax vat fee tip deposit credit cent percent percentage % thousand million paid
	old current previous confirm confirmation repeat again billing shipping delivery min minimum max maximum
	start end from until first last second secondary alternative cc bcc per daily weekly monthly yearly annual
	admin owner limit later`

const failures = `error fail failed failure invalid denied forbidden unauthorised unauthorized unable cannot cant
	couldnt didnt wasnt isnt not nothing wrong exceeded exceed rejected declined refused sorry oops already required
	must problem expired locked unavailable incorrect missing conflict duplicate insufficient unsuccessful blocked too
	fehler ungultig nicht erreur echec invalide errore erro falha invalido fout ongeldig`

const successes = `saved stored kept created added updated changed recorded drafted done success successful successfully
	complete completed thank`

// Any of these, in a sentence about a write, takes its success back.
const hedges = `no not never none partly partially will would once until before yet pending awaiting almost confirm review sure
	nicht kein keine non pas aucun aucune ninguna ningun nao nenhum nenhuma nessun nessuna niet geen ikke inte nie не`

const moments = `ago today yesterday now am pm jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june
	july august september october november december tomorrow monday tuesday wednesday thursday friday saturday sunday`

const english = `the your you has have been were are this with and it`

const irregularPast = `sent=send, paid=pay, bought=buy, kept=save, made=new, withdrawn=withdraw, overwritten=overwrite`

type lists struct {
	phrases                                                 map[[2]string]string
	synonyms, past                                          map[string]string
	filler, generic, deeds, qualifiers, failures, successes map[string]bool
	hedges, english, moments                                map[string]bool
}

var lexicon = sync.OnceValue(func() *lists {
	l := &lists{phrases: map[[2]string]string{}, synonyms: map[string]string{}, past: pairs(irregularPast)}
	for phrase, word := range pairs(phrases) {
		l.phrases[[2]string(strings.Fields(phrase))] = word
	}
	for group := range strings.SplitSeq(synonyms, ",") {
		words := Tokens(group)
		for _, word := range words {
			l.synonyms[word] = words[0]
		}
	}
	l.filler, l.generic, l.deeds = l.set(filler), l.set(generic), l.set(deeds)
	l.qualifiers, l.failures, l.successes = l.set(qualifiers), l.set(failures), l.set(successes)
	l.hedges, l.english, l.moments = l.set(hedges), l.set(english), l.set(moments)
	return l
})

func pairs(list string) map[string]string {
	found := map[string]string{}
	for pair := range strings.SplitSeq(list, ",") {
		from, to, _ := strings.Cut(strings.TrimSpace(pair), "=")
		found[from] = to
	}
	return found
}

func (l *lists) set(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[l.canonical(word)] = true
	}
	return set
}

func (l *lists) canonical(word string) string {
	switch {
	case len(word) > 4 && strings.HasSuffix(word, "ies"):
		word = strings.TrimSuffix(word, "ies") + "y"
	case strings.HasSuffix(word, "sses"):
		word = strings.TrimSuffix(word, "es")
	case len(word) > 3 && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us"):
		word = strings.TrimSuffix(word, "s")
	}
	if first, ok := l.synonyms[word]; ok {
		return first
	}
	return word
}

// present undoes the past tense of a verb that the lists know, and leaves any other word alone.
func (l *lists) present(word string) string {
	if verb, ok := l.past[word]; ok {
		return verb
	}
	stem, isPast := strings.CutSuffix(word, "ed")
	if !isPast || len(stem) < 3 {
		return word
	}
	short := stem[:len(stem)-1]
	for _, verb := range []string{stem, stem + "e", short, short + "y"} {
		if _, known := l.synonyms[verb]; known || l.deeds[verb] {
			return l.canonical(verb)
		}
	}
	return word
}
