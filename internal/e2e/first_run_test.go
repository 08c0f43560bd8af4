package e2e

import (
	"bytes"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/samekey/samekey/internal/providers/stripe/account"
	"github.com/samekey/samekey/internal/testing/browsertest"
	"github.com/samekey/samekey/internal/testing/pgtest"
	. "github.com/samekey/samekey/internal/testing/servertest"
	"github.com/samekey/samekey/internal/testing/shoptest"
)

// badWeek gives an account whose customers are owed $255.50 and €30.00, and the price of each order.
func badWeek() (*account.Account, map[string]int64) {
	stripe, prices := account.New(time.Now), map[string]int64{}
	pay := func(customer, currency string, price int64, times int) (last string) {
		order := fmt.Sprint("A-", 1000+len(prices))
		prices[order] = price
		for try := range times {
			last = stripe.Pay(account.Payment{
				Order: order, Customer: customer, Amount: price, Currency: currency, Key: fmt.Sprint(order, "/", try),
				At: time.Now().Add(-time.Duration(len(prices))*time.Hour + time.Duration(try)*time.Minute),
			})
		}
		return last
	}
	pay("cus_ann", "usd", 4900, 2)
	pay("cus_ann", "usd", 1250, 2)
	pay("cus_bob", "usd", 8000, 3)
	pay("cus_cem", "eur", 3000, 2)
	stripe.RefundByHand(pay("cus_dee", "usd", 4400, 2), 1000, time.Now().Add(-time.Hour))
	stripe.RefundByHand(pay("cus_eve", "usd", 9900, 2), 0, time.Now().Add(-time.Hour))
	for i := range 120 {
		pay(fmt.Sprint("cus_", i), "usd", 2000, 1)
	}
	return stripe, prices
}

func TestFromAnEmptyServerALoneAdminRefundsEveryCustomer(t *testing.T) {
	t.Parallel()
	stripe, prices := badWeek()
	api := httptest.NewServer(stripe)
	t.Cleanup(api.Close)
	b := serveOn(t, pgtest.URL(t)).firstAdmin()
	b.Shows("What do you have?")
	inspect(b, "first-run")

	b.Follow("A Stripe account")
	b.Shows("Charges and Refunds, Events, Payment Disputes, Payment Intents, Transfers")
	b.Toggle("Advanced")
	b.Fill("The API’s address", api.URL)
	b.Fill("Read key", "rk_live_mistyped")
	Equal(t, "a wrong key", b.Follow("Connect"), http.StatusUnprocessableEntity)
	b.Shows("does not accept the read key")
	Equal(t, "the address is kept", browsertest.Evaluate[string](b, `document.querySelector("[name=url]").value`), api.URL)
	inspect(b, "connect")
	b.Fill("Read key", account.ReadKey)
	b.Follow("Connect")

	b.Shows("Which field names the order?", "order_id Suggested", "A-1000")
	awaitText(t, b, "Up to date")
	inspect(b, "field")
	b.Follow("Confirm")
	awaitText(t, b, "4 customers are owed €30.00 and $255.50 For payments")
	b.Shows("$109.00 has been returned already", "Samekey has no refund key")
	inspect(b, "owed-without-key")

	b.Follow("Add a refund key")
	b.Fill("Refund key", account.RefundKey)
	b.Fill("Daily limit USD", "100")
	inspect(b, "connection")
	b.Follow("Save")
	b.Shows("EUR has no daily limit yet", "$255.50 is to be refunded, and the daily limit is $100.00")
	inspect(b, "owed-past-limit")
	b.Follow("Raise the limit")
	b.Fill("Daily limit USD", "255.50")
	b.Fill("Daily limit EUR", "50")
	b.Follow("Save")
	b.Lacks("past the daily limit")

	b.Follow("Review and refund €30.00 and $255.50")
	b.Shows("Refund: 5 of 5 cases")
	b.Lacks("caller", "second person")
	inspect(b, "refund-preview")
	b.Fill("Reason", "Last week's deploy charged them twice.")
	b.Follow("Refund €30.00 and $255.50")
	awaitText(t, b, "6 of 6 refunds made €30.00 and $255.50 in all")
	awaitText(t, b, "Download the sheet for finance")
	inspect(b, "refund-run")
	sheet := b.Download("Download the sheet for finance")
	Equal(t, "what the sheet says went back", fmt.Sprint(returnedBy(t, sheet)), fmt.Sprint(refundedAt(stripe, prices)))
	b.Follow("What is still owed")
	awaitText(t, b, "Nobody is owed anything")
	b.Shows("€30.00 and $364.50 has been returned")
	for order, price := range prices {
		Equal(t, "what "+order+" holds", stripe.Holds(order), price)
	}
}

func TestACaseSaysWhatSamekeyItselfIsDoing(t *testing.T) {
	t.Parallel()
	s := shoptest.Start(t)
	payments := s.Pay("order-1", 2, time.Hour)
	s.Pay("order-2", 2, time.Hour)
	s.Connect(Object{"daily_limit": []Object{{"amount": "60", "currency": "USD"}}})
	b := browsertest.Open(t, s.URL)
	name, session, _ := strings.Cut(s.Visitor("admin").Cookie[1], "=")
	b.SetCookie(name, session)
	b.Visit("/settings/connections")
	b.Follow("Pause all refunds")
	inspect(b, "connections")

	first := "/cases/" + s.CaseOf("order-1").ID
	b.Visit(first)
	link := fmt.Sprintf(`document.querySelectorAll('a[href="https://dashboard.stripe.com/payments/%s"]').length`, payments[1])
	Equal(t, "links to the payment", browsertest.Evaluate[int](b, link), 1)
	b.Lacks("3 times")
	inspect(b, "case-to-refund")
	b.Follow("Refund $49.00")
	b.Shows("Refunds are paused")
	b.Lacks("pass this on", "tell")
	inspect(b, "refund")
	b.Fill("Reason", "One order.")
	b.Follow("Refund $49.00")
	b.Shows("You decided to refund $49.00. It waits until refunds are resumed.")
	b.Follow("Refund $49.00")
	b.Shows("Only $11.00 is left of the daily limit", "Ask a colleague to approve")
	b.Visit("/queue?state=awaiting_caller")
	b.Shows("Refunding")
	b.Lacks("Not passed on")
	inspect(b, "queue-refunding")

	b.Visit(first)
	b.Shows("Waiting, while refunds are paused", "We are refunding $49.00 to you.")
	b.Lacks("Waiting for", "Not passed on")
	b.Follow("Resume refunds")
	s.Account.StartRefundsAs("pending")
	s.WorkConnections()
	refund := s.Account.Refunds("order-1")[0].ID
	b.Visit(first)
	b.Shows("Made, and pending at stripe", refund, "A refund of $49.00 is on its way", "Samekey asked for a refund of $49.00")
	inspect(b, "case-refunding")
	readAsTheDesk(t, b)
	s.Account.EndRefund(refund, "failed")
	s.After(time.Hour)
	b.Visit(first)
	b.Shows("Made, and then failed")
	inspect(b, "case-refund-failed")
	b.Shows("The refund of $49.00 failed")
	readAsTheDesk(t, b)

	s.Spoil(func(w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(http.StatusServiceUnavailable)
		return true
	})
	s.After(time.Hour)
	b.Visit("/owed/stripe")
	b.Shows("so far", "Samekey cannot ask stripe just now", "Gap in events")
	inspect(b, "owed-with-gap")
	readAsTheDesk(t, b)
	b.Shows("order-2@example.com order-2 $49.00")
	b.Follow("Review and refund")
	b.Shows("The run will wait")
	inspect(b, "refund-preview-unreachable")
	b.Visit("/audit")
	b.Shows("Refunds resumed", "Connection saved")
}

// returnedBy adds up a workbook's column "returned" for each order and, under "", for its totals, in cents.
func returnedBy(t *testing.T, workbook []byte) map[string]int64 {
	book := Must(excelize.OpenReader(bytes.NewReader(workbook), excelize.Options{RawCellValue: true}))
	rows, cents := Must(book.GetRows(book.GetSheetName(0))), map[string]int64{}
	order, returned := slices.Index(rows[0], "order"), slices.Index(rows[0], "returned")
	for _, row := range rows[1:] {
		if len(row) > returned && row[returned] != "" {
			cents[row[order]] += int64(math.Round(100 * Must(strconv.ParseFloat(row[returned], 64))))
		}
	}
	Equal(t, "closing the workbook", book.Close(), nil)
	return cents
}

func refundedAt(stripe *account.Account, prices map[string]int64) map[string]int64 {
	cents := map[string]int64{}
	for order := range prices {
		for _, refund := range stripe.Refunds(order) {
			cents[order] += refund.Amount
			cents[""] += refund.Amount
		}
	}
	return cents
}
