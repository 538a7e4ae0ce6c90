-- Sends the bodies in a file, one to a line, round and round. Arguments: the file, and the operation's name.
local requests, position = {}, 0

function init(args)
  local headers = {
    ["Content-Type"] = "application/x-amz-json-1.0",
    ["X-Amz-Target"] = "DynamoDB_20120810." .. args[2],
    ["X-Amz-Date"] = os.date("!%Y%m%dT%H%M%SZ"),
    ["Authorization"] = "AWS4-HMAC-SHA256 Credential=test/20200101/us-east-1/dynamodb/aws4_request, SignedHeaders=host, Signature=0",
  }
  for body in io.lines(args[1]) do
    requests[#requests + 1] = wrk.format("POST", "/", headers, body)
  end
end

function request()
  position = position % #requests + 1
  return requests[position]
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format('{"answered":%d,"microseconds":%d,"medianMicroseconds":%d,"failed":%d}\n',
    summary.requests, summary.duration, latency:percentile(50), errors.connect + errors.read + errors.write + errors.status))
end
