# What every program may use, besides jq's own functions and those of functions.go.

# skip gives no record, and says why on the source's page.
def skip($why): {"$skip": $why};

# logged is a value of an access log, which writes "" or "-" where there is none.
def logged: if . == "" or . == "-" then null end;

# refuse ends the reading, where leaving out one item would make the others mislead.
def refuse($why): error({"$refuse": $why});

def major_units(currency; counter): major_units_by(currency; counter; $decimals);
def minor_units(currency; counter): minor_units_by(currency; counter; $decimals);

# money takes an export's amount, and gives the fields amount, without its sign, and currency.
def money($currency; $counter):
  ltrimstr("-") as $amount
  | if $amount | type == "string" and test("^[0-9.]+$") and minor_units($currency; $counter) then {$amount, $currency}
    else error("its amount is missing, is no number, or is in no known currency") end;

# zoned takes an export's time, and adds the zone that the export gives for it.
def zoned($zone): if . and $zone then . + " " + $zone end;

def is_read: . == "GET" or . == "HEAD" or . == "OPTIONS" or . == "TRACE" or . == "CONNECT";

# only_reads takes a method. It is false of a GET that may send something, which the engine asks about.
def only_reads(target; status):
  is_read and (. != "GET" or (target | if type == "string" then before("?") end | get_may_send(status; $gets) | not));

# A GET's target is its content, and may hold secrets of any name. query_hash takes the target, and without_tokens
# its path, in which a link's token cannot be told from a long id.
def query_hash($method): if $method == "GET" and type == "string" then after("?") | if . then salted_hash($salt) end else null end;
def without_tokens($method):
  if $method == "GET" then split("/")
    | map(if length >= 12 and test("[0-9]") or length >= 24 and test("[A-Z]") then "id0" + salted_hash($salt)[:16] end)
    | join("/") end;

# short refuses a text that is too long for a number or a name, before anything slow is done with it.
def short: if type == "string" and utf8bytelength > 1024 then error("a value in it is far too long") end;

# word takes an export's status or type, and gives it in lower case with _ for each space.
def word: short | ascii_downcase | split(" ") | join("_");

# receiver_at is the receiver whose profile lists this host, or null.
def receiver_at:
  def wildcard: after(".") | if . then $hosts["*." + .] // wildcard end;
  # No name in the DNS is longer.
  if . then $hosts[.] // if length <= 253 then wildcard else null end end;

# to_host gives a request's record with its receiver: the source's, or else the host's. A request to
# a host that is known to be another receiver's is skipped.
def to_host($authority; record):
  ($authority | if . then before(":") | short | ascii_downcase end) as $host
  | ($host | receiver_at) as $known
  | if $receiver and $known and $known != $receiver then skip("a request to " + $known)
    else ($receiver // $known // $host) | {receiver: .} + record end;

# key_header is the lower-case name of the header in which this receiver takes its key.
def key_header: $key_headers[. // ""] // "idempotency-key";
