package e2e

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"
)

type question struct {
	ID, About, Receiver, Operation string
	Subjects                       []string
	Answers                        []struct {
		Answer, Writes, Refused string
		Preview                 preview
	}
}

func (s *server) questions() []question {
	s.t.Helper()
	s.settle()
	for {
		asked := decode[struct {
			Questions []question
			Counting  bool
		}](s.admin(200, "GET /questions", nil))
		if !asked.Counting {
			return asked.Questions
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// twiceTo is one text that a person gets twice, too far apart for any rule.
func twiceTo(person string) []object {
	send := object{"receiver": "texts", "operation": "POST /people/" + person + "/texts", "subject": person, "material": object{"text": "Doors open at six"}}
	return []object{with(send, sent(person+"-1"), object{"time": ago(3 * time.Hour)}), with(send, sent(person+"-2"), object{"time": ago(150 * time.Minute)})}
}

// doubts are ledgers that raise one question each.
func doubts() map[string][]object {
	ledgers := map[string][]object{"repeats": append(twiceTo("person-1"), twiceTo("person-2")...)}
	for _, send := range twiceTo("person-1") {
		delete(send, "operation")
		ledgers["no operation"] = append(ledgers["no operation"], send)
	}
	for i := range 2 {
		ledgers["second click"] = append(ledgers["second click"], with(sent(fmt.Sprint("tx-", i)), object{
			"receiver": "gateway", "operation": "POST /charges", "subject": "p1", "time": ago(time.Hour - time.Duration(3*i)*time.Second),
			"material": object{"invoice": 8141 + i, "amount": 500},
		}))
		ledgers["identity"] = append(ledgers["identity"], unnamedTwins(fmt.Sprint("order-", i))...)
	}
	ledgers["answer"] = []object{
		text("a", "shipped", 2*time.Hour, sent("msg-a")), text("a", "delayed", time.Hour, object{"status": 422, "error_code": "DUPLICATE_REFERENCE"}),
	}
	return ledgers
}

func TestEachAnswerDoesWhatItsPreviewSaidAndEndsItsQuestion(t *testing.T) {
	t.Parallel()
	const ours = "# Ours.\ngrace: 10m  # enough\n"
	opens := map[string]int{"repeats bug": 2, "no operation bug": 1, "second click bug": 1, "identity yes": 2, "answer conflict": 1, "answer in_flight": 1}
	for name, records := range doubts() {
		s := serve(t, withConfig(t, ours))
		s.post(records...)
		asked := s.questions()
		equal(t, name+": questions", len(asked), 1)
		path := "/questions/" + asked[0].ID
		for i := range decode[question](s.admin(200, "GET "+path, nil)).Answers {
			answer := decode[question](s.admin(200, "GET "+path, nil)).Answers[i]
			what := name + " " + answer.Answer
			equal(t, what+": opens", answer.Preview.Cases.Opens, opens[what])
			s.refused("stale_configuration", s.as(adminToken, "POST "+path+"/answer", object{"answer": answer.Answer, "version": answer.Preview.Version - 1}))
			s.holdsTo(answer.Preview, func() {
				s.admin(200, "POST "+path+"/answer", object{"answer": answer.Answer, "version": answer.Preview.Version})
			})
			equal(t, what+": the team's text stays", strings.HasPrefix(s.configuration().YAML, ours), true)
			for _, q := range s.questions() {
				equal(t, what+": asked again", q.ID == asked[0].ID, false)
			}
			s.configure(ours)
			equal(t, what+": asked once it is taken back", len(s.questions()), 1)
		}
		s.kill()
	}
}

func TestAnAnswerAppliesToLaterRecordsAndVouchesForNoKey(t *testing.T) {
	t.Parallel()
	s := serve(t)
	s.post(twiceTo("person-1")...)
	silent := s.open(with(unanswered("silent"), object{"receiver": "texts"}))
	path := "/questions/" + s.questions()[0].ID
	equal(t, "within ten minutes", decode[question](s.admin(200, "GET "+path+"?once_per=10m", nil)).Answers[0].Preview.Cases.Opens, 0)
	s.admin(422, "GET "+path+"?once_per=soon", nil)
	s.admin(422, "POST "+path+"/answer", object{"answer": "yes", "version": 1})

	viewer := s.visitor("viewer")
	shown := decode[question](s.expect(200, s.as(viewer.token, "GET "+path, nil))).Answers[0]
	equal(t, "what a viewer sees", fmt.Sprint(shown.Preview.Difference == "", strings.Contains(shown.Writes, "once_per: 24h")), "true true")

	s.admin(200, "POST "+path+"/answer", object{"answer": "bug", "once_per": "1h", "version": 1})
	s.post(twiceTo("person-2")...)
	s.settle()
	equal(t, "cases", len(s.cases("kind=possible_duplicate")), 2)
	equal(t, "advice on an unanswered request", s.show(silent.ID).Recommended, "verify")
}

func TestThatCustomersBuyTwiceHidesNoPurchaseThatWasChargedTwice(t *testing.T) {
	t.Parallel()
	s := serve(t)
	purchase := func(order string, age time.Duration) object {
		return text(order, "shipped", age, sent(order), object{"subject": "regular", "material": object{"item": "teapot"}})
	}
	s.post(purchase("first", 9*time.Hour), purchase("second", 2*time.Hour))
	s.post(duplicate("before")...)
	s.admin(200, "POST /questions/"+s.questions()[0].ID+"/answer", object{"answer": "normal", "version": 1})
	s.post(duplicate("after")...)
	equal(t, "questions", len(s.questions()), 0)
	equal(t, "duplicates", len(s.cases("state=open&kind=duplicate")), 2)
}

func TestNoQuestionQuotesAnErasedCustomer(t *testing.T) {
	t.Parallel()
	s := serve(t)
	s.post(append(twiceTo("person-1"), twiceTo("person-2")...)...)
	equal(t, "subjects", fmt.Sprint(s.questions()[0].Subjects), "[person-1 person-2]")
	s.twin().admin(200, "POST /erasures", object{"subject": "person-1", "confirmed": true})
	asked := s.questions()[0]
	for _, path := range []string{"/questions", "/questions/" + asked.ID} {
		body := string(s.admin(200, "GET "+path, nil).body)
		equal(t, path+" has each", fmt.Sprint(strings.Contains(body, "person-1"), strings.Contains(body, "person-2")), "false true")
	}
}

func TestCluesAndTheCountOfADozenAndDismissingThemAllAsNormal(t *testing.T) {
	t.Parallel()
	s := serve(t)
	b := s.firstAdmin()
	for _, order := range []string{"a", "b", "c"} {
		for i := range 12 {
			s.post(text(order, "shipped", 9*time.Hour-time.Duration(i)*15*time.Minute, sent(fmt.Sprint(order, i)), under(fmt.Sprint(order, i))))
		}
	}
	s.settle()
	c := s.cases("key=a0")[0]
	for _, path := range []string{"/queue", "/search?q=" + url.QueryEscape(c.Subject), "/problems/" + c.Problem, "/cases/" + c.ID + "/decide/dismiss", "/cases/" + c.ID} {
		b.Visit(path)
		b.Shows("12 times")
		b.Lacks("twice")
	}
	b.Shows("about 15 minutes apart")
	b.Follow("Other cases from the same bug")
	b.Shows("about 15 minutes apart", "3 of the latest 3 cases")
	inspect(b, "problem-clues")

	b.Visit("/cases/" + c.ID + "/decide/dismiss")
	b.Follow("repeats are normal here")
	b.Shows("Clears 3 cases", "would no longer count as such: 3")
	inspect(b, "question-from-case")
	b.Follow("Save: Even one event may be repeated")
	s.settle()
	equal(t, "open", len(s.cases("state=open")), 0)
}

func TestQuestionsOfEveryKindFitAPhoneAndKeepMarkupAsText(t *testing.T) {
	t.Parallel()
	s := serve(t, withConfig(t, "receivers: {gateway: &shared {retention: 1h}, other: *shared}"))
	b := s.firstAdmin()
	ledgers := doubts()
	const markup = `<b>bold</b>`
	for _, send := range twiceTo(markup + strings.Repeat("W", 300)) {
		s.post(with(send, object{"receiver": markup, "operation": markup}))
	}
	s.post(append(append(ledgers["answer"], ledgers["identity"]...), ledgers["second click"]...)...)
	for i, q := range s.questions() {
		equal(t, q.About, b.Visit("/questions/"+q.ID), 200)
		inspect(b, fmt.Sprint("question-", q.About, i))
		switch q.Receiver {
		case markup:
			b.Shows(markup)
		case "gateway":
			b.Shows("Add this to the configuration by hand")
			b.Lacks("Save:")
		}
	}
}
