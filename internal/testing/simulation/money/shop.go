package money

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// This file is the shop: its requests to Stripe, its log of them, and its table of orders.

// A request is one to Stripe's API. One from Stripe's own dashboard has only an id.
type request struct {
	id, key, path  string
	event, subject string
	form           url.Values
	began          time.Time

	// The rest is the answer. Tells are the facts in it, and hints those that the request alone suggests.
	status       int
	response     object
	tells, hints []*fact
}

func (w *world) begin(path, key, event, subject string, form url.Values) *request {
	r := &request{id: w.newID("req"), key: key, path: path, event: event, subject: subject, form: form, began: w.now}
	w.now = w.now.Add(50*time.Millisecond + w.within(300*time.Millisecond))
	if r.status = http.StatusOK; key != "" {
		w.keyed[key] = r
	}
	return r
}

func (w *world) log(r *request, answered, replayed bool) {
	if !w.view.log {
		return
	}
	item, record := Item{hints: r.hints}, object{
		"time": r.began, "receiver": "stripe", "caller": "shop", "operation": "POST " + r.path,
		"key": r.key, "event_id": r.event, "subject": r.subject,
		"material": r.form.Encode(), "content_type": "application/x-www-form-urlencoded",
	}
	if answered {
		item.tells = r.tells
		record["status"], record["response"] = r.status, r.response
		record["request_id"], record["replayed"] = r.id, replayed
	}
	w.say(item, record)
}

// repeat sends a request again under its key, and gets the first answer.
func (w *world) repeat(first *request) {
	again := *first
	again.id, again.began = w.newID("req"), w.now
	w.log(&again, true, true)
}

// An attempt is how one try at paying a bill goes.
type attempt struct {
	to   stage
	key  string
	card string
	test bool
	// lost is set if the shop never gets the answer.
	lost bool
}

func (w *world) pay(b *bill, how attempt) *payment {
	p := &payment{of: b, card: how.card, test: how.test, answered: !how.lost}
	form := url.Values{
		"amount": {fmt.Sprint(b.price)}, "currency": {strings.ToLower(b.of.currency)},
		"description": {b.description}, "metadata[order_id]": {b.of.number},
	}
	if b.of.paysOut {
		form.Set("destination", b.customer)
		r := w.begin("/v1/transfers", how.key, b.of.number, b.customer, form)
		w.transfer(p, r)
		w.answer(r, p, p.asTransfer(), !how.lost)
		return p
	}
	form.Set("customer", b.customer)
	form.Set("payment_method", how.card)
	form.Set("confirm", "true")
	if how.to == authorised {
		form.Set("capture_method", "manual")
	}
	r := w.begin("/v1/payment_intents", how.key, b.of.number, b.customer, form)
	w.create(p, how.to, r)
	w.answer(r, p, p.asIntent(), !how.lost)
	return p
}

func (w *world) answer(r *request, p *payment, response object, arrives bool) {
	r.response, r.tells, r.hints = response, p.standing(), []*fact{&p.named}
	if p.stage() == declined {
		r.status = http.StatusPaymentRequired
		r.response = object{"error": object{"type": "card_error", "code": "card_declined", "payment_intent": response}}
	}
	w.log(r, arrives, false)
}

// act is a request about a payment intent that exists: to capture or cancel it.
func (w *world) act(p *payment, verb, event string, do func(*payment, *request)) {
	r := w.begin("/v1/payment_intents/"+p.id+"/"+verb, w.newID("key"), event, p.of.customer, nil)
	do(p, r)
	// The log does not say which order such a request is for.
	r.response, r.tells = p.asIntent(), []*fact{p.latest()}
	w.log(r, true, false)
}

// giveBack asks for a refund, or a transfer's reversal. An amount of zero is all that is left. It
// returns nil if Stripe refuses.
func (w *world) giveBack(p *payment, amount int64, event string, answered bool) *giveback {
	path, kind, form := "/v1/refunds", "refund", url.Values{"payment_intent": {p.id}}
	switch {
	case w.order.paysOut:
		path, kind, form = "/v1/transfers/"+p.id+"/reversals", "transfer_reversal", url.Values{}
	case p.charge != "" && w.chance(0.25):
		form = url.Values{"charge": {p.charge}}
	}
	if amount > 0 {
		form.Set("amount", fmt.Sprint(amount))
	} else {
		amount = p.refundable()
	}
	r := w.begin(path, w.newID("key"), event, p.of.customer, form)
	if amount == 0 || amount > p.refundable() {
		r.status, r.response = http.StatusBadRequest, object{"error": object{"type": "invalid_request_error"}}
		w.log(r, true, false)
		return nil
	}
	g := w.refund(p, amount, r)
	r.response, r.tells, r.hints = g.object(kind), []*fact{g.begun}, []*fact{g.begun}
	w.log(r, answered, false)
	return g
}

// book writes the bill's row, which names the payment that the shop takes to have paid it.
func (w *world) book(p *payment) {
	if !w.view.table {
		return
	}
	b := p.of
	row := object{
		"time": p.made.Add(pick(w, -time.Minute, 0, time.Second)), "receiver": "stripe", "outcome": "accepted",
		"event_id": b.of.number, "subject": b.customer, "result_id": p.id,
	}
	if p.charge != "" && w.view.events != nil && w.chance(0.3) {
		row["result_id"] = p.charge
	}
	if w.chance(0.5) {
		row["amount"], row["currency"] = major(b.price, b.of.currency), b.of.currency
	}
	w.say(Item{hints: []*fact{&p.named}}, row)
}

// lookUp is a person's finding of what Stripe made of a key.
func (w *world) lookUp(key string) {
	r := w.keyed[key]
	if r == nil {
		return
	}
	finding := object{"type": "verification", "time": w.now, "receiver": "stripe", "key": key, "outcome": "rejected"}
	if r.status == http.StatusOK {
		finding["outcome"], finding["result_id"] = "accepted", r.response["id"]
	}
	w.say(Item{hints: r.hints}, finding)
}
