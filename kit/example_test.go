package kit_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/samekey/samekey/internal/testing/pgtest"
	"github.com/samekey/samekey/kit"
)

func ExampleReceiver_Handler() {
	db := exampleDatabase()
	defer db.Close()

	receiver := &kit.Receiver{DB: db, Name: "messages"}
	handler := receiver.Handler(nil, func(w http.ResponseWriter, r *http.Request, tx *sql.Tx) {
		var id int
		if err := tx.QueryRowContext(r.Context(), `INSERT INTO messages (body) VALUES ('Shipped') RETURNING id`).Scan(&id); err != nil {
			http.Error(w, "could not store the message", http.StatusInternalServerError)
			return
		}
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintf(w, `{"id":"msg_%d"}`, id)
	})

	for _, body := range []string{`{"to":"Ada"}`, `{ "to": "Ada" }`, `{"to":"Bram"}`} {
		request, answer := httptest.NewRequest(http.MethodPost, "/v1/messages", strings.NewReader(body)), httptest.NewRecorder()
		request.Header.Set("Idempotency-Key", "order-1041-shipped")
		handler.ServeHTTP(answer, request)
		fmt.Println(answer.Code, answer.Header().Values("Idempotent-Replayed"), answer.Body)
	}
	// Output:
	// 201 [] {"id":"msg_1"}
	// 201 [true] {"id":"msg_1"}
	// 409 [] {"title":"Conflict","status":409,"code":"idempotency_conflict","detail":"This key was used for a different request. A new request needs a new key."}
}

func ExampleReceiver_Consume() {
	db := exampleDatabase()
	defer db.Close()

	consumer := &kit.Receiver{DB: db, Name: "texts"}
	batch := []kit.Request{{Key: "m1", Body: []byte("Shipped")}, {Key: "m2"}}
	work := func(ctx context.Context, tx *sql.Tx, message kit.Request) (kit.Result, error) {
		fmt.Println("working on", message.Key)
		if len(message.Body) == 0 {
			return kit.Result{}, errors.New("empty message")
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO messages (body) VALUES ($1)`, string(message.Body))
		return kit.Result{ID: message.Key}, err
	}

	for range 2 { // The queue delivers the whole batch again, since one message failed.
		fmt.Println(consumer.Consume(context.Background(), batch, work))
	}
	// Output:
	// working on m1
	// working on m2
	// [<nil> empty message]
	// working on m2
	// [<nil> empty message]
}

func ExampleReceiver_Task() {
	db := exampleDatabase()
	defer db.Close()

	inbox := &kit.Receiver{DB: db, Name: "travel-agent"}
	message := []byte(`{"messageId":"9229e770","role":"user","parts":[{"text":"Book the 9:40 to Lyon"}]}`)
	start := func(ctx context.Context, tx *sql.Tx, taskID string) error {
		fmt.Println("starting a task")
		_, err := tx.ExecContext(ctx, `INSERT INTO messages (body) VALUES ($1)`, taskID)
		return err
	}

	first, err := inbox.Task(context.Background(), "acme", message, start)
	check(err)
	again, err := inbox.Task(context.Background(), "acme", message, start)
	check(err)
	fmt.Println("same task:", first == again)
	// Output:
	// starting a task
	// same task: true
}

func ExampleOutbox() {
	db := exampleDatabase()
	defer db.Close()
	receiver := httptest.NewServer((&kit.Receiver{DB: db, Name: "messages"}).Handler(nil, createMessage))
	defer receiver.Close()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()

	outbox := &kit.Outbox{DB: db, Caller: "orders", Receiver: "messages", URL: receiver.URL}
	go func() { check(outbox.Run(ctx)) }()

	// The request commits with the change that calls for it.
	shipped := kit.Event{ID: "order-1041-shipped", Operation: "POST /v1/messages", Body: []byte(`{"to":"Ada"}`)}
	tx, err := db.BeginTx(ctx, nil)
	check(err)
	key, err := outbox.Enqueue(ctx, tx, shipped)
	check(err)
	check(tx.Commit())

	var delivery kit.Delivery
	for delivery.State != kit.Succeeded {
		time.Sleep(50 * time.Millisecond)
		delivery, err = outbox.Delivery(ctx, shipped)
		check(err)
	}
	fmt.Println(key, delivery.ResultID)
	// Output: 982154e3-c2f7-89a4-8ce5-a42df2c7c1c3 msg_1
}

// A decision has results to reverse whole, and parts to refund. This handles both, at Stripe.
func ExampleCompensation() {
	outbox := &kit.Outbox{Caller: "shop", Receiver: "stripe", FetchInstructions: true} // with its DB, URL and Dashboard
	outbox.Compensate = func(ctx context.Context, tx *sql.Tx, c kit.Compensation) error {
		var forms []url.Values
		for _, id := range c.Reverse {
			forms = append(forms, url.Values{"payment_intent": {id}})
		}
		for _, part := range c.Refund {
			amount := strconv.FormatInt(part.MinorUnits, 10)
			forms = append(forms, url.Values{"payment_intent": {part.ResultID}, "amount": {amount}})
		}
		for _, form := range forms {
			_, err := outbox.Enqueue(ctx, tx, kit.Event{
				ID: c.DecisionID, Version: form.Get("payment_intent"), Operation: "POST /v1/refunds",
				Body: []byte(form.Encode()), ContentType: "application/x-www-form-urlencoded",
			})
			if err != nil {
				return err
			}
		}
		return nil
	}
}

func ExampleDeriveID() {
	fmt.Println(kit.DeriveID("msg_1", "provider_attempt"))
	// Output: d793638e-c041-854e-9f9d-02600ce58bbe
}

// exampleDatabase has the kit's tables, and one called messages.
func exampleDatabase() *sql.DB {
	address, _, err := pgtest.Create()
	check(err)
	db, err := sql.Open("postgres", address)
	check(err)
	check(kit.Migrate(context.Background(), db))
	_, err = db.Exec(messagesTable)
	check(err)
	return db
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
